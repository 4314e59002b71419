#nullable enable
using System;
using System.Runtime.InteropServices;

namespace Molen
{
    internal static class Spans
    {
        /// <summary>
        /// The same elements, to index, loop over or pin. In Debian's Mono those members of ReadOnlySpan have other
        /// signatures than in .NET Standard, so calls to them fail. Span's are the same everywhere.
        /// </summary>
        public static Span<T> Items<T>(this ReadOnlySpan<T> span) =>
            MemoryMarshal.CreateSpan(ref MemoryMarshal.GetReference(span), span.Length);
    }
}
