#nullable enable
using System;
using static Molen.MolenException;
using static Molen.TextQuery;

namespace Molen
{
    /// <summary>
    /// A game, offline or in a relay's room. In each frame give it the input, call <see cref="Advance"/>, and draw
    /// what <see cref="ReadFrame"/> returns.
    /// </summary>
    /// <remarks>
    /// Any thread may call it, but one at a time may read and use its <see cref="Frame"/>. A call that fails throws
    /// a <see cref="MolenException"/>.
    /// </remarks>
    public sealed unsafe class MolenGame : IDisposable
    {
        private readonly GameHandle handle;
        private readonly Frame frame;

        private MolenGame(ulong game)
        {
            handle = new GameHandle(game);
            frame = new Frame(handle);
        }

        /// <summary>The native library's release, such as "0.2.0".</summary>
        public static string Version => Utf8.FromTerminated(Native.molen_version());

        /// <summary>Opens a scene, a project's folder, a bundle, or a fixture with its commands queued.</summary>
        public static MolenGame Open(string path, GameOptions? options = null)
        {
            CheckAbi();
            ulong game;
            fixed (byte* name = Utf8.First(path, nameof(path)), json = Utf8.Optional(options?.ToJson(), nameof(options)))
            {
                Check(Native.molen_open(name, json, &game));
            }
            return new MolenGame(game);
        }

        /// <summary>Opens the bytes of a bundle, or of a scene that names no other file.</summary>
        public static MolenGame OpenMemory(ReadOnlySpan<byte> data, GameOptions? options = null)
        {
            CheckAbi();
            ulong game;
            fixed (byte* bytes = data.Items(), json = Utf8.Optional(options?.ToJson(), nameof(options)))
            {
                Check(Native.molen_open_memory(bytes, (nuint)data.Length, json, &game));
            }
            return new MolenGame(game);
        }

        /// <summary>Closes every game of the process. An editor calls this before it reloads its code.</summary>
        public static void CloseAll() => Check(Native.molen_close_all());

        /// <summary>
        /// Leaves the match, finishes the recording and frees the game. Like a file's, it throws if what was
        /// recorded cannot be written.
        /// </summary>
        public void Dispose()
        {
            MolenStatus status = handle.CloseNow();
            if (status != MolenStatus.BadHandle) // it was closed before
            {
                Check(status);
            }
        }

        /// <summary>Tells the scene's input block of a key. The code is a browser's, such as "KeyW".</summary>
        public void Key(string code, bool down, int player = 0)
        {
            using GameHandle.Lease lease = handle.Borrow();
            fixed (byte* text = Utf8.First(code, nameof(code)))
            {
                Check(Native.molen_key(lease.Game, player, text, down ? 1 : 0));
            }
        }

        /// <summary>Says where an axis stands. The device is the gamepad's name, and the index its place among those connected.</summary>
        public void Axis(int axis, double position, int player = 0, string? device = null, int index = 0)
        {
            using GameHandle.Lease lease = handle.Borrow();
            fixed (byte* name = Utf8.Optional(device, nameof(device)))
            {
                Check(Native.molen_axis(lease.Game, player, name, index, axis, position));
            }
        }

        /// <summary>Says how far a gamepad's button is pressed, from 0 to 1.</summary>
        public void Button(int button, double pressure, int player = 0, string? device = null, int index = 0)
        {
            using GameHandle.Lease lease = handle.Borrow();
            fixed (byte* name = Utf8.Optional(device, nameof(device)))
            {
                Check(Native.molen_button(lease.Game, player, name, index, button, pressure));
            }
        }

        /// <summary>Tells of a click or a dragged box. The button is "left", "right" or "middle".</summary>
        public void Point(string button, PointerGesture gesture, int player = 0)
        {
            using GameHandle.Lease lease = handle.Borrow();
            var pointer = new NativePointer(gesture);
            fixed (byte* name = Utf8.First(button, nameof(button)))
            {
                Check(Native.molen_point(lease.Game, player, name, &pointer));
            }
        }

        /// <summary>Puts every control of every player at rest, for when the window loses the focus.</summary>
        public void ReleaseAll()
        {
            using GameHandle.Lease lease = handle.Borrow();
            Check(Native.molen_release_all(lease.Game));
        }

        /// <summary>Gives a command. The payload is JSON, or empty.</summary>
        public void Command(string type, ReadOnlySpan<char> payload = default, int player = 0)
        {
            using GameHandle.Lease lease = handle.Borrow();
            fixed (byte* name = Utf8.First(type, nameof(type)), json = Utf8.Optional(payload, nameof(payload)))
            {
                Check(Native.molen_command(lease.Game, player, name, json));
            }
        }

        /// <summary>
        /// Lets time pass, and runs the ticks that are due, but no more than maxTicks new ones. Offline, lag beyond
        /// that is dropped. A match keeps its own time, and catches up over the next calls.
        /// </summary>
        public GameProgress Advance(double seconds, int maxTicks = 8)
        {
            using GameHandle.Lease lease = handle.Borrow();
            GameProgress progress;
            Check(Native.molen_advance(lease.Game, seconds, maxTicks, &progress));
            return progress;
        }

        /// <summary>Runs exactly so many ticks, offline.</summary>
        public void Step(long ticks = 1)
        {
            using GameHandle.Lease lease = handle.Borrow();
            Check(Native.molen_step(lease.Game, ticks));
        }

        /// <summary>
        /// Has every later frame hold a number or a boolean of each entity, such as "health.hp" or "body.vel[1]".
        /// Give the result to <see cref="Frame.Field"/>.
        /// </summary>
        public int AddField(string path)
        {
            using GameHandle.Lease lease = handle.Borrow();
            int field;
            fixed (byte* text = Utf8.First(path, nameof(path)))
            {
                Check(Native.molen_add_field(lease.Game, text, &field));
            }
            return field;
        }

        /// <summary>Has every later frame hold <see cref="Frame.Hud"/>, as this machine's players see it.</summary>
        public void AddHud()
        {
            using GameHandle.Lease lease = handle.Borrow();
            Check(Native.molen_add_hud(lease.Game));
        }

        /// <summary>Has every later frame hold <see cref="Frame.Joints"/>.</summary>
        public void AddJoints()
        {
            using GameHandle.Lease lease = handle.Borrow();
            Check(Native.molen_add_joints(lease.Game));
        }

        /// <summary>Returns what to draw now. It is the same object each time, filled anew.</summary>
        public Frame ReadFrame()
        {
            frame.Read();
            return frame;
        }

        /// <summary>The source of a player's commands: in a match its seat, such as "p2".</summary>
        public string Seat(int player = 0) => new TextQuery { Of = Kind.Seat, Index = player }.Text(handle);

        /// <summary>Takes the lines that scripts have logged, and the warnings, since the last call.</summary>
        public string TakeLog() => new TextQuery { Of = Kind.Log }.Text(handle);

        /// <summary>The state hash, as "molen sim run --hash" prints it.</summary>
        public string Hash() => new TextQuery { Of = Kind.Hash }.Text(handle);

        /// <summary>Returns a keyframe, which is JSON in UTF-8.</summary>
        public byte[] Save() => new TextQuery { Of = Kind.Save }.Bytes(handle).ToArray();

        /// <summary>Replaces the state with a keyframe's, offline, and clears a fault.</summary>
        public void Load(ReadOnlySpan<byte> save)
        {
            using GameHandle.Lease lease = handle.Borrow();
            fixed (byte* bytes = save.Items())
            {
                Check(Native.molen_load(lease.Game, bytes, (nuint)save.Length));
            }
        }

        /// <summary>Records an offline game from now on, into a file for "molen replay".</summary>
        public void Record(string path)
        {
            using GameHandle.Lease lease = handle.Borrow();
            fixed (byte* name = Utf8.First(path, nameof(path)))
            {
                Check(Native.molen_record(lease.Game, name));
            }
        }

        /// <summary>Finishes the recording.</summary>
        public void StopRecording()
        {
            using GameHandle.Lease lease = handle.Borrow();
            Check(Native.molen_record(lease.Game, null));
        }

        private static void CheckAbi()
        {
            int found = Native.molen_abi_version();
            if (found != Native.AbiVersion)
            {
                throw new MolenException(MolenStatus.Failed,
                    $"the native library has ABI version {found}; expected {Native.AbiVersion}. Take it and MolenSharp from one release");
            }
        }
    }
}
