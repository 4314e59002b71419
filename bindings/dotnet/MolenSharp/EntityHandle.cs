#nullable enable
using System;
using System.Globalization;
using System.Runtime.InteropServices;

namespace Molen
{
    /// <summary>
    /// One entity, through its life. A handle is never used again, as an id may be. The default is no entity.
    /// </summary>
    [StructLayout(LayoutKind.Sequential)]
    public readonly struct EntityHandle : IEquatable<EntityHandle>
    {
        internal readonly ulong Value;

        /// <summary>Whether this is the handle of no entity.</summary>
        public bool IsNone => Value == 0;

        /// <summary>Whether both are the same entity.</summary>
        public static bool operator ==(EntityHandle left, EntityHandle right) => left.Equals(right);

        /// <summary>Whether they are different entities.</summary>
        public static bool operator !=(EntityHandle left, EntityHandle right) => !left.Equals(right);

        /// <inheritdoc/>
        public bool Equals(EntityHandle other) => Value == other.Value;

        /// <inheritdoc/>
        public override bool Equals(object? obj) => obj is EntityHandle other && Equals(other);

        /// <inheritdoc/>
        public override int GetHashCode() => Value.GetHashCode();

        /// <inheritdoc/>
        public override string ToString() => Value.ToString(CultureInfo.InvariantCulture);
    }
}
