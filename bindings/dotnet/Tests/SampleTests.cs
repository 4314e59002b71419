using System.Threading;

namespace Molen.Tests
{
    internal static class SampleTests
    {
        public static void RecordedSamplesEndOnTheCommandLinesHash()
        {
            foreach (string fixture in new[] { "samples/duel/win.replay.json", "samples/wrecking/win.replay.json" })
            {
                using var game = MolenGame.Open(fixture);
                while (!game.Advance(1.0 / 60).Finished)
                {
                    game.ReadFrame();
                }
                Assert.Equal(game.Hash(), Cli.HashOf($"replay {fixture}"));
            }
        }

        public static void APlayerAndANativeBotEndOnOneHash()
        {
            const int End = 90;
            using var relay = new Cli("relay --addr 127.0.0.1:0 --token secret");
            string url = relay.ReadLine().Replace("listening on ", "");
            GameOptions With(string token) => new() { Relay = url, Room = "first", Token = token, Seats = new[] { "p2" }, End = End };

            using (var refused = MolenGame.Open("samples/duel", With("wrong")))
            {
                Assert.Fails(MolenStatus.NotReady, "room", () => refused.Hash());
                Assert.Fails(MolenStatus.Ended, "refused", () => PlayToTheEnd(refused));
            }

            using var bot = new Cli($"bot samples/duel --relay {url} --room first --token secret --seat p1 --ticks {End}");
            using var game = MolenGame.Open("samples/duel", With("secret"));
            int x = game.AddField("transform.pos[0]");
            game.Key("KeyD", true);
            GameProgress progress = PlayToTheEnd(game);
            Assert.Equal((progress.Tick, progress.End, progress.Disputed, game.Seat()), (End, End, false, "p2"));
            Assert.Equal(game.Hash(), bot.Hash());
            Frame frame = game.ReadFrame();
            Assert.Equal(frame.Json(frame.Find("fighter:p2"), "motion.x"), "6");
            Assert.True(frame.Field(x).Items()[frame.IndexOf(frame.Find("fighter:p2"))] != 7, "the player's fighter has left its starting place");
        }

        private static GameProgress PlayToTheEnd(MolenGame game)
        {
            while (true)
            {
                GameProgress progress = game.Advance(0.01);
                game.ReadFrame();
                if (progress.Finished)
                {
                    return progress;
                }
                Thread.Sleep(10); // the rest of a frame
            }
        }
    }
}
