#nullable enable
using System.Runtime.InteropServices;

namespace Molen
{
    /// <summary>How far a game has come.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public readonly struct GameProgress
    {
        private readonly long tick;
        private readonly long confirmed;
        private readonly long end;
        private readonly long rollbacks;
        private readonly double roundTrip;
        private readonly int tickRate;
        private readonly uint flags;

        /// <summary>The tick that runs next.</summary>
        public long Tick => tick;

        /// <summary>The first tick that a rollback may yet change.</summary>
        public long Confirmed => confirmed;

        /// <summary>Of a fixture or a match; 0 if there is none.</summary>
        public long End => end;

        /// <summary>How many there have been.</summary>
        public long Rollbacks => rollbacks;

        /// <summary>To the relay and back.</summary>
        public double RoundTripSeconds => roundTrip;

        /// <summary>Ticks a second.</summary>
        public int TickRate => tickRate;

        /// <summary>There is a world. Always so offline.</summary>
        public bool Ready => (flags & 1) != 0;

        /// <summary>The match is under way. Always so offline.</summary>
        public bool Playing => (flags & 2) != 0;

        /// <summary>To the relay.</summary>
        public bool Connected => (flags & 4) != 0;

        /// <summary>Every tick up to the end is confirmed.</summary>
        public bool Finished => (flags & 8) != 0;

        /// <summary>Peers have differed, and nobody could say who was right.</summary>
        public bool Disputed => (flags & 16) != 0;
    }
}
