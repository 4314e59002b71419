#nullable enable
using System;
using System.Runtime.InteropServices;

namespace Molen
{
    /// <summary>Closes a game that was dropped without Dispose, but never during a call on it.</summary>
    internal sealed class GameHandle : SafeHandle
    {
        private readonly ulong game; // has 64 bits also where the base class's handle has 32

        public GameHandle(ulong game) : base(IntPtr.Zero, ownsHandle: true) => this.game = game;

        public override bool IsInvalid => game == 0;

        /// <summary>Keeps the game open until the lease is disposed.</summary>
        public Lease Borrow()
        {
            bool added = false;
            DangerousAddRef(ref added);
            return new Lease(this);
        }

        /// <summary>Closes the game at once and gives the status, which ReleaseHandle cannot.</summary>
        public MolenStatus CloseNow()
        {
            SetHandleAsInvalid();
            return Native.molen_close(game);
        }

        protected override bool ReleaseHandle() => Native.molen_close(game) == MolenStatus.Ok;

        public readonly ref struct Lease
        {
            private readonly GameHandle owner;

            public Lease(GameHandle owner) => this.owner = owner;

            public ulong Game => owner.game;

            public void Dispose() => owner.DangerousRelease();
        }
    }
}
