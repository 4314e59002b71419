using System;
using System.Diagnostics;
using System.Linq;
using System.Runtime.CompilerServices;
using System.Threading;
using System.Threading.Tasks;

namespace Molen.Tests
{
    /// <summary>
    /// Does what makes Go and a managed runtime harm each other: many threads step games while the collector stops
    /// them with signals, null references raise SIGSEGV, and floats are flushed to zero.
    /// </summary>
    internal sealed class Stress
    {
        private const int Threads = 40;
        private const string Fixture = "samples/duel/win.replay.json";

        private readonly string expected = Cli.HashOf($"replay {Fixture}");
        private readonly Stopwatch clock = new();
        private readonly TimeSpan time;
        private readonly bool flush;
        private long games, ticks, nullReferences;

        private Stress(TimeSpan time, bool flush) => (this.time, this.flush) = (time, flush);

        public static void Run(TimeSpan time, bool flush)
        {
            var stress = new Stress(time, flush);
            stress.SetFloatMode();
            string version = MolenGame.Version; // loads the library in that mode
            stress.clock.Start();
            Task[] players = Enumerable.Range(0, Threads).Select(_ => Task.Factory.StartNew(stress.Play, TaskCreationOptions.LongRunning)).ToArray();
            Task all = Task.WhenAll(players);
            int collections = 0;
            for (; !all.IsCompleted; collections++)
            {
                GC.Collect();
                stress.ThrowNullReference();
                Thread.Sleep(1); // leaves the players time to run
            }
            all.GetAwaiter().GetResult();
            Console.WriteLine($"molen {version}, {Threads} threads, {stress.clock.Elapsed.TotalSeconds:F0} s: {stress.games} games, " +
                $"{stress.ticks} ticks, {collections} full collections, {stress.nullReferences} null references");
        }

        private void SetFloatMode()
        {
            if (flush)
            {
                FlushToZero.Set();
            }
        }

        private void Play()
        {
            SetFloatMode();
            do
            {
                using var game = MolenGame.Open(Fixture);
                long end = game.Advance(0).End;
                for (long tick = 0; tick < end; tick++)
                {
                    game.Step();
                    GC.KeepAlive(game.ReadFrame().Poses.ToArray());
                    if (tick % 8 == 0)
                    {
                        ThrowNullReference();
                    }
                }
                Assert.Equal(game.Hash(), expected);
                Assert.True(FlushToZero.IsSet == flush, "the thread has its float mode back");
                Interlocked.Increment(ref games);
                Interlocked.Add(ref ticks, end);
            }
            while (clock.Elapsed < time);
        }

        private void ThrowNullReference()
        {
            Assert.Throws<NullReferenceException>(() => LengthOf(null!));
            Interlocked.Increment(ref nullReferences);
        }

        [MethodImpl(MethodImplOptions.NoInlining)]
        private static int LengthOf(int[] array) => array.Length;
    }
}
