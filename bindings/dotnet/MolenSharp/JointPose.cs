#nullable enable
using System.Numerics;
using System.Runtime.InteropServices;

namespace Molen
{
    /// <summary>Where a joint of a figure is, in its entity's frame and between the last two ticks.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public readonly struct JointPose
    {
        private readonly Vector3 position;
        private readonly Quaternion rotation;

        private JointPose(Vector3 position, Quaternion rotation)
        {
            this.position = position;
            this.rotation = rotation;
        }

        /// <summary>From the entity's origin.</summary>
        public Vector3 Position => position;

        /// <summary>The identity while the figure stands at rest.</summary>
        public Quaternion Rotation => rotation;

        /// <summary>The same joint in Unity's axes.</summary>
        public JointPose ToLeftHanded() => new(Handedness.Flip(position), Handedness.Flip(rotation));
    }
}
