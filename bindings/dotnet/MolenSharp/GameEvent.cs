#nullable enable
using System.Runtime.InteropServices;

namespace Molen
{
    /// <summary>An event is confirmed at once, or is predicted and later confirmed or withdrawn.</summary>
    public enum EventStatus
    {
        /// <summary>It happened in a tick that may be run again.</summary>
        Predicted = 0,
        /// <summary>It is final.</summary>
        Confirmed = 1,
        /// <summary>It was predicted, and did not happen after all.</summary>
        Withdrawn = 2,
    }

    /// <summary>A report of an event. The <see cref="Frame"/> has its type and its payload.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public readonly struct GameEvent
    {
        private readonly long id;
        private readonly long tick;
        private readonly EntityHandle entity;
        private readonly EventStatus status;
        private readonly int first;

        /// <summary>The same each time that the event is reported.</summary>
        public long Id => id;

        /// <summary>In which it happened.</summary>
        public long Tick => tick;

        /// <summary>That its payload's member "entity" names, or none.</summary>
        public EntityHandle Entity => entity;

        /// <summary>Whether it is final.</summary>
        public EventStatus Status => status;

        /// <summary>It was not reported before: the time to play its sound.</summary>
        public bool First => first != 0;
    }
}
