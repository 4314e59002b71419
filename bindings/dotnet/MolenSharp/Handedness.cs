#nullable enable
using System.Numerics;

namespace Molen
{
    /// <summary>
    /// Converts between molen's right-handed axes and Unity's left-handed ones, in either direction. Up and forward
    /// are the same in both, so X changes its sign.
    /// </summary>
    public static class Handedness
    {
        /// <summary>Converts a position or a direction.</summary>
        public static Vector3 Flip(Vector3 vector) => new(-vector.X, vector.Y, vector.Z);

        /// <summary>Converts a rotation.</summary>
        public static Quaternion Flip(Quaternion rotation) => new(rotation.X, -rotation.Y, -rotation.Z, rotation.W);
    }
}
