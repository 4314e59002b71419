#nullable enable
using System;
using System.Collections.Generic;
using System.Text;

namespace Molen
{
    /// <summary>Carries text to and from the library with no garbage, in buffers that each thread keeps.</summary>
    internal static unsafe class Utf8
    {
        private const int MaxSharedBytes = 128;
        private const int MaxSharedStrings = 4096;

        [ThreadStatic] private static byte[]? first;
        [ThreadStatic] private static byte[]? second;
        [ThreadStatic] private static Dictionary<ulong, string>? shared; // by the hash of their bytes

        /// <summary>Encodes a call's first text, with a final zero. It is good until the thread's next call.</summary>
        public static byte[] First(string text, string parameter) =>
            Encode((text ?? throw new ArgumentNullException(parameter)).AsSpan(), parameter, ref first);

        /// <summary>The same for a text that may be left out. If empty, it becomes a null pointer.</summary>
        public static byte[]? Optional(ReadOnlySpan<char> text, string parameter) =>
            text.IsEmpty ? null : Encode(text, parameter, ref second);

        public static string FromTerminated(byte* text)
        {
            int length = 0;
            while (text[length] != 0)
            {
                length++;
            }
            return Encoding.UTF8.GetString(text, length);
        }

        /// <summary>Decodes text. For a short one that the thread has met lately, it gives the same string again.</summary>
        public static string Decode(ReadOnlySpan<byte> bytes)
        {
            if (bytes.IsEmpty)
            {
                return "";
            }
            if (bytes.Length > MaxSharedBytes)
            {
                return Encoding.UTF8.GetString(bytes);
            }
            Span<char> buffer = stackalloc char[MaxSharedBytes];
            ReadOnlySpan<char> chars = buffer.Slice(0, Encoding.UTF8.GetChars(bytes, buffer));
            ulong hash = Fnv1a(bytes);
            shared ??= new Dictionary<ulong, string>();
            if (shared.TryGetValue(hash, out string? known) && chars.SequenceEqual(known.AsSpan()))
            {
                return known;
            }
            if (shared.Count >= MaxSharedStrings)
            {
                shared.Clear();
            }
            return shared[hash] = chars.ToString();
        }

        private static byte[] Encode(ReadOnlySpan<char> text, string parameter, ref byte[]? buffer)
        {
            if (text.IndexOf('\0') >= 0)
            {
                throw new ArgumentException("The text holds a zero character, where the library would take it to end.", parameter);
            }
            int room = Encoding.UTF8.GetMaxByteCount(text.Length) + 1;
            if (buffer == null || buffer.Length < room)
            {
                buffer = new byte[Math.Max(room, Math.Max(2 * (buffer?.Length ?? 0), 1024))];
            }
            buffer[text.IsEmpty ? 0 : Encoding.UTF8.GetBytes(text, buffer)] = 0;
            return buffer;
        }

        private static ulong Fnv1a(ReadOnlySpan<byte> bytes)
        {
            ulong hash = 14695981039346656037;
            foreach (byte b in bytes.Items())
            {
                hash = unchecked((hash ^ b) * 1099511628211);
            }
            return hash;
        }
    }
}
