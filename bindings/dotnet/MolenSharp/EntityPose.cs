#nullable enable
using System.Numerics;
using System.Runtime.InteropServices;

namespace Molen
{
    /// <summary>Where to draw an entity. Y is up, +Z is forward, and the axes are right-handed, as Godot's are.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public readonly struct EntityPose
    {
        private readonly Vector3 position;
        private readonly Quaternion rotation;
        private readonly Vector3 scale;
        private readonly uint flags;

        private EntityPose(Vector3 position, Quaternion rotation, Vector3 scale, uint flags)
        {
            this.position = position;
            this.rotation = rotation;
            this.scale = scale;
            this.flags = flags;
        }

        /// <summary>Between where it was in the last two ticks.</summary>
        public Vector3 Position => position;

        /// <summary>Between how it was turned in the last two ticks.</summary>
        public Quaternion Rotation => rotation;

        /// <summary>Along its own axes.</summary>
        public Vector3 Scale => scale;

        /// <summary>It has a transform. Otherwise the pose is the identity.</summary>
        public bool Placed => (flags & 1) != 0;

        /// <summary>It jumped to this place, so a trail should start anew.</summary>
        public bool Teleported => (flags & 2) != 0;

        /// <summary>A rollback may yet show that it never was.</summary>
        public bool Predicted => (flags & 4) != 0;

        /// <summary>The same pose in Unity's axes.</summary>
        public EntityPose ToLeftHanded() => new(Handedness.Flip(position), Handedness.Flip(rotation), scale, flags);
    }
}
