#nullable enable
using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;
using static Molen.MolenException;
using static Molen.TextQuery;

namespace Molen
{
    /// <summary>
    /// What to draw. Its spans are good until the game's next <see cref="MolenGame.ReadFrame"/>.
    /// </summary>
    /// <remarks>
    /// It allocates only when it holds more than ever before, or returns a text that is new or over 128 bytes long.
    /// </remarks>
    public sealed unsafe class Frame
    {
        private readonly GameHandle handle;
        private readonly Dictionary<int, FieldValues> fields = new();
        private FrameCounts counts;
        private Hud? hud;
        private EntityHandle[] entities = Array.Empty<EntityHandle>();
        private EntityHandle[] appeared = Array.Empty<EntityHandle>();
        private EntityHandle[] gone = Array.Empty<EntityHandle>();
        private EntityPose[] poses = Array.Empty<EntityPose>();
        private JointPose[] joints = Array.Empty<JointPose>();
        private GameEvent[] events = Array.Empty<GameEvent>();

        internal Frame(GameHandle handle) => this.handle = handle;

        /// <summary>The world's tick.</summary>
        public long Tick => counts.Tick;

        /// <summary>How far the poses are from the tick before towards this one, from 0 to 1.</summary>
        public double Fraction => counts.Fraction;

        /// <summary>Every entity, in creation order.</summary>
        public ReadOnlySpan<EntityHandle> Entities => entities.AsSpan(0, counts.Entities);

        /// <summary>One for each of <see cref="Entities"/>.</summary>
        public ReadOnlySpan<EntityPose> Poses => poses.AsSpan(0, counts.Entities);

        /// <summary>The entities that the frame before did not have.</summary>
        public ReadOnlySpan<EntityHandle> Appeared => appeared.AsSpan(0, counts.Appeared);

        /// <summary>The entities of the frame before that this one does not have.</summary>
        public ReadOnlySpan<EntityHandle> Gone => gone.AsSpan(0, counts.Gone);

        /// <summary>The events since the frame before, of the types that <see cref="GameOptions"/> asked for.</summary>
        public ReadOnlySpan<GameEvent> Events => events.AsSpan(0, counts.Events);

        /// <summary>
        /// Null without <see cref="MolenGame.AddHud"/>, or if the scene has none. It is the same object until it changes.
        /// </summary>
        public Hud? Hud => hud = Molen.Hud.Latest(handle, hud);

        /// <summary>How many times the frame has been read.</summary>
        internal long Number { get; private set; }

        /// <summary>
        /// The values of a field from <see cref="MolenGame.AddField"/>, one for each of <see cref="Entities"/>. A
        /// boolean is 0 or 1, and what an entity lacks is NaN.
        /// </summary>
        public ReadOnlySpan<double> Field(int field)
        {
            fields.TryGetValue(field, out FieldValues kept);
            if (kept.FrameNumber != Number)
            {
                using GameHandle.Lease lease = handle.Borrow();
                fixed (double* values = Reserve(ref kept.Values, counts.Entities))
                {
                    Check(Native.molen_copy_field(lease.Game, field, values, (nuint)counts.Entities));
                }
                kept.FrameNumber = Number;
                fields[field] = kept;
            }
            return kept.Values.AsSpan(0, counts.Entities);
        }

        /// <summary>
        /// A figure's joints, after <see cref="MolenGame.AddJoints"/>. Any other entity has none. They are good until the
        /// next call.
        /// </summary>
        public ReadOnlySpan<JointPose> Joints(EntityHandle entity)
        {
            using GameHandle.Lease lease = handle.Borrow();
            nuint count = 0;
            MolenStatus status;
            do
            {
                fixed (JointPose* into = Reserve(ref joints, (int)count))
                {
                    status = Native.molen_copy_joints(lease.Game, entity.Value, into, (nuint)joints.Length, &count);
                }
            }
            while (status == MolenStatus.ShortBuffer);
            Check(status);
            return joints.AsSpan(0, (int)count);
        }

        /// <summary>The name of the joint at this place in <see cref="Joints"/>, such as "hand.l".</summary>
        public string JointName(EntityHandle entity, int index) =>
            new TextQuery { Of = Kind.JointName, Entity = entity, Index = index }.Text(handle);

        /// <summary>The entity with this id, such as "player", or none.</summary>
        public EntityHandle Find(string id)
        {
            using GameHandle.Lease lease = handle.Borrow();
            EntityHandle entity;
            fixed (byte* text = Utf8.First(id, nameof(id)))
            {
                Check(Native.molen_find(lease.Game, text, &entity));
            }
            return entity;
        }

        /// <summary>An entity's place in <see cref="Entities"/>, or -1. It searches the list.</summary>
        public int IndexOf(EntityHandle entity) => MemoryMarshal.Cast<EntityHandle, ulong>(Entities).IndexOf(entity.Value);

        /// <summary>An entity's id.</summary>
        public string Id(EntityHandle entity) => new TextQuery { Of = Kind.EntityId, Entity = entity }.Text(handle);

        /// <summary>A string of an entity's, such as "renderable.shape". What it lacks is empty.</summary>
        public string Text(EntityHandle entity, string path) =>
            new TextQuery { Of = Kind.EntityText, Entity = entity, Path = path }.Text(handle);

        /// <summary>A component or a part of one, as JSON; with no path, all of them. What it lacks is empty.</summary>
        public string Json(EntityHandle entity, string path = "") =>
            new TextQuery { Of = Kind.EntityJson, Entity = entity, Path = path }.Text(handle);

        /// <summary>The type of the event at this place in <see cref="Events"/>.</summary>
        public string EventType(int index) => new TextQuery { Of = Kind.EventType, Index = index }.Text(handle);

        /// <summary>The payload of the event at this place in <see cref="Events"/>: JSON, or empty.</summary>
        public string EventPayload(int index) => new TextQuery { Of = Kind.EventPayload, Index = index }.Text(handle);

        internal void Read()
        {
            using GameHandle.Lease lease = handle.Borrow();
            FrameCounts next;
            Check(Native.molen_read_frame(lease.Game, &next));
            Number++;
            fixed (EntityHandle* all = Reserve(ref entities, next.Entities), added = Reserve(ref appeared, next.Appeared), removed = Reserve(ref gone, next.Gone))
            fixed (EntityPose* placed = Reserve(ref poses, next.Entities))
            fixed (GameEvent* reported = Reserve(ref events, next.Events))
            {
                Check(Native.molen_copy_entities(lease.Game, all, (nuint)next.Entities));
                Check(Native.molen_copy_poses(lease.Game, placed, (nuint)next.Entities));
                Check(Native.molen_copy_appeared(lease.Game, added, (nuint)next.Appeared));
                Check(Native.molen_copy_gone(lease.Game, removed, (nuint)next.Gone));
                Check(Native.molen_copy_events(lease.Game, reported, (nuint)next.Events));
            }
            counts = next;
        }

        private static T[] Reserve<T>(ref T[] array, int count)
        {
            if (array == null || array.Length <= count)
            {
                array = new T[Math.Max(2 * count, 64)];
            }
            return array;
        }

        private struct FieldValues
        {
            public double[] Values;
            public long FrameNumber; // for which they were copied
        }
    }

    [StructLayout(LayoutKind.Sequential)]
    internal readonly struct FrameCounts
    {
        public readonly long Tick;
        public readonly double Fraction;
        public readonly int Entities, Appeared, Gone, Events;
    }
}
