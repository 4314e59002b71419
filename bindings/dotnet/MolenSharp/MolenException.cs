#nullable enable
using System;

namespace Molen
{
    /// <summary>How a call to the library ended.</summary>
    public enum MolenStatus
    {
        /// <summary>It worked.</summary>
        Ok = 0,
        /// <summary>There is no such game or entity, or no longer.</summary>
        BadHandle = 1,
        /// <summary>A number is out of range, or a text is not as described.</summary>
        BadArgument = 2,
        /// <summary>A buffer was too short.</summary>
        ShortBuffer = 3,
        /// <summary>A file could not be read, written or understood.</summary>
        Failed = 4,
        /// <summary>The game refused a command.</summary>
        Rejected = 5,
        /// <summary>A tick failed. Offline, <see cref="MolenGame.Load"/> clears that.</summary>
        Faulted = 6,
        /// <summary>The room has not yet said what is played. Go on advancing.</summary>
        NotReady = 7,
        /// <summary>The match is over for this peer: it was refused, dismissed or cut off.</summary>
        Ended = 8,
    }

    /// <summary>A call that failed, with the library's status and its message.</summary>
    public sealed class MolenException : Exception
    {
        internal MolenException(MolenStatus status, string message) : base(message) => Status = status;

        /// <summary>The kind of failure.</summary>
        public MolenStatus Status { get; }

        /// <summary>Throws unless the status is Ok. It must be that of the thread's latest call.</summary>
        internal static unsafe void Check(MolenStatus status)
        {
            if (status != MolenStatus.Ok)
            {
                throw new MolenException(status, Utf8.FromTerminated(Native.molen_last_error()));
            }
        }
    }
}
