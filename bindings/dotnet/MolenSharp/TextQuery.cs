#nullable enable
using System;

namespace Molen
{
    /// <summary>A call to one of the library's functions that fill a buffer with text.</summary>
    internal unsafe struct TextQuery
    {
        [ThreadStatic] private static byte[]? buffer;

        public Kind Of;
        public int Index; // of a joint, an event, a player, or a part or a control of the hud
        public EntityHandle Entity;
        public string? Path;

        public enum Kind { EntityId, EntityJson, EntityText, JointName, EventType, EventPayload, Hud, Seat, Log, Hash, Save }

        public readonly string Text(GameHandle handle) => Utf8.Decode(Bytes(handle));

        /// <summary>The bytes are good until the thread's next query.</summary>
        public readonly ReadOnlySpan<byte> Bytes(GameHandle handle)
        {
            using GameHandle.Lease lease = handle.Borrow();
            buffer ??= new byte[4096];
            while (true) // another thread may make the text longer between two tries
            {
                nuint length;
                MolenStatus status;
                fixed (byte* text = buffer, path = Utf8.First(Path ?? "", "path"))
                {
                    status = Call(lease.Game, path, text, (nuint)buffer.Length, &length);
                }
                if (status != MolenStatus.ShortBuffer)
                {
                    MolenException.Check(status);
                    return buffer.AsSpan(0, (int)length);
                }
                buffer = new byte[checked((int)(length + length / 2))];
            }
        }

        private readonly MolenStatus Call(ulong game, byte* path, byte* text, nuint capacity, nuint* length) => Of switch
        {
            Kind.EntityId => Native.molen_entity_id(game, Entity.Value, text, capacity, length),
            Kind.EntityJson => Native.molen_entity_json(game, Entity.Value, path, text, capacity, length),
            Kind.EntityText => Native.molen_entity_text(game, Entity.Value, path, text, capacity, length),
            Kind.JointName => Native.molen_joint_name(game, Entity.Value, Index, text, capacity, length),
            Kind.EventType => Native.molen_event_type(game, Index, text, capacity, length),
            Kind.EventPayload => Native.molen_event_payload(game, Index, text, capacity, length),
            Kind.Hud => Native.molen_hud_text(game, path, Index, text, capacity, length),
            Kind.Seat => Native.molen_seat(game, Index, text, capacity, length),
            Kind.Log => Native.molen_take_log(game, text, capacity, length),
            Kind.Hash => Native.molen_hash(game, text, capacity, length),
            Kind.Save => Native.molen_save(game, text, capacity, length),
            _ => throw new InvalidOperationException($"There is no text of the kind {Of}."),
        };
    }
}
