using System;
using System.IO;
using System.Numerics;
using System.Threading;

namespace Molen.Tests
{
    internal static class GameTests
    {
        public const string Scene = "bindings/testdata/scene.json";

        public static void ControlsReachTheInputBlock()
        {
            using var game = MolenGame.Open(Scene);
            int dial = game.AddField("dial.value");
            double After(Action input)
            {
                input();
                game.Step(2);
                return game.ReadFrame().Field(dial).Items()[0];
            }
            Assert.Equal(After(() => game.Key("KeyD", true)), 1);
            Assert.Equal(After(() => game.Key("KeyD", false)), 0);
            Assert.Equal(After(() => game.Axis(2, 0.5, device: "Other", index: 1)), 0);
            Assert.Equal(After(() => game.Axis(2, 0.5, device: "Pad", index: 1)), 0.5);
            Assert.Equal(After(() => game.Button(3, 1)), 1);
            Assert.Equal(After(game.ReleaseAll), 0);
        }

        public static void AClickGoesThroughTheGivenCamera()
        {
            using var game = MolenGame.Open(Scene);
            var pixel = new Vector2(150, 25);
            game.Point("left", new PointerGesture
            {
                Size = new Vector2(200, 100),
                Pressed = pixel,
                Released = pixel,
                CameraPosition = new Vector3(100, 50, 30),
                CameraTarget = new Vector3(100, 0, 30),
                CameraUp = -Vector3.UnitZ,
                ViewHeight = 20,
            });
            game.Step(3);
            Assert.Equal(game.ReadFrame().Poses.Items()[0].Position, new Vector3(110, 0, 25));
        }

        public static void AdvanceKeepsToItsBudget()
        {
            using var game = MolenGame.Open(Scene);
            GameProgress progress = game.Advance(0.25);
            Assert.Equal((progress.Tick, progress.Confirmed, progress.End, progress.TickRate), (2, 2, 0, 10));
            Assert.True(progress.Ready && progress.Playing && !progress.Finished && !progress.Disputed, "an offline game is under way");
            Assert.Equal((game.ReadFrame().Tick, game.ReadFrame().Fraction), (2, 0.5));
            Assert.Equal(game.Advance(100, maxTicks: 3).Tick, 5);
        }

        public static void OptionsAreThoseOfTheCommandLine()
        {
            const string Seed = "a\tü";
            using var text = MolenGame.OpenMemory(File.ReadAllBytes(Scene), new GameOptions { Seed = Seed, Interpret = true });
            using var number = MolenGame.Open(Scene, new GameOptions { SeedNumber = 7 });
            text.Step();
            number.Step();
            Assert.Equal(text.Hash(), Cli.HashOf($"sim run {Scene} --ticks 1 --hash --seed \"{Seed}\""));
            Assert.Equal(number.Hash(), Cli.HashOf($"sim run {Scene} --ticks 1 --hash --seed 7"));

            using var two = MolenGame.Open(Scene, new GameOptions { Players = 2 });
            Assert.Equal((two.Seat(), two.Seat(1)), ("p1", "p2"));
        }

        public static void FailuresCarryTheStatusAndTheMessage()
        {
            Assert.Fails(MolenStatus.Failed, "nowhere-ü.json", () => MolenGame.Open("nowhere-ü.json"));
            Assert.Throws<ArgumentException>(() => MolenGame.Open(Scene + "\0.bak"));
            Assert.Throws<ArgumentNullException>(() => MolenGame.Open(null!));
            using var game = MolenGame.Open(Scene);
            Assert.Fails(MolenStatus.BadArgument, "player 4", () => game.Key("KeyD", true, player: 4));
            Assert.Fails(MolenStatus.Rejected, "dance", () => game.Command("dance"));
            Assert.Fails(MolenStatus.BadHandle, "", () => game.ReadFrame().Id(default));
        }

        public static void LoadingClearsAFault()
        {
            using var game = MolenGame.Open(Scene);
            game.Step(3);
            (byte[] save, string hash) = (game.Save(), game.Hash());
            game.Command("fail");
            Assert.Fails(MolenStatus.Faulted, "on purpose", () => game.Step(2));
            game.Load(save);
            Assert.Equal(game.Hash(), hash);
            game.Step(2);
        }

        public static void DisposeFinishesARecording()
        {
            string path = Path.Combine(Path.GetTempPath(), $"molen-{Guid.NewGuid()}.mrec");
            try
            {
                string hash;
                using (var game = MolenGame.Open(Scene))
                {
                    game.Record(path);
                    game.Key("KeyD", true);
                    game.Step(5);
                    hash = game.Hash();
                }
                Assert.Equal(Cli.HashOf($"replay \"{path}\" --scene {Scene}"), hash);
            }
            finally
            {
                File.Delete(path);
            }
        }

        public static void TheCollectorClosesADroppedGame()
        {
            string path = Path.Combine(Path.GetTempPath(), $"molen-{Guid.NewGuid()}.mrec");
            try
            {
                // On a thread that ends, since Mono takes whatever is left on a stack for a reference.
                string hash = "";
                var owner = new Thread(() =>
                {
                    var game = MolenGame.Open(Scene);
                    game.Record(path);
                    game.Step(5);
                    hash = game.Hash();
                });
                owner.Start();
                owner.Join();
                for (int i = 0; i < 3; i++)
                {
                    GC.Collect();
                    GC.WaitForPendingFinalizers();
                }
                Assert.Equal(Cli.HashOf($"replay \"{path}\" --scene {Scene} --strict"), hash);
            }
            finally
            {
                File.Delete(path);
            }
        }

        public static void AClosedGameRefusesCalls()
        {
            var game = MolenGame.Open(Scene);
            Frame frame = game.ReadFrame();
            game.Dispose();
            game.Dispose();
            Assert.Throws<ObjectDisposedException>(() => game.Step());
            Assert.Throws<ObjectDisposedException>(() => frame.Find("box"));

            using var other = MolenGame.Open(Scene);
            MolenGame.CloseAll();
            Assert.Fails(MolenStatus.BadHandle, "game", () => other.Step());
        }
    }
}
