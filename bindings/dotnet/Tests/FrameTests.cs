using System;
using System.Linq;
using System.Numerics;

namespace Molen.Tests
{
    internal static class FrameTests
    {
        public static void AFrameHoldsTheHud()
        {
            using var game = MolenGame.Open(GameTests.Scene);
            Assert.True(game.ReadFrame().Hud == null, "there is no hud until it is asked for");
            game.AddHud();
            Frame frame = game.ReadFrame();
            Hud hud = frame.Hud!;
            Assert.Equal((hud.Goal, hud.Controls[0].Does, hud.Parts[0].Text), ("Turn the dial.", "Turn", "grüß 😀"));
            Assert.True(hud.Parts[0].Entity == frame.Find("box") && hud.Parts[0].Fill == 0 && hud.Ending == null, "the bar is over the box");
            Assert.True(ReferenceEquals(hud, game.ReadFrame().Hud), "a hud that has not changed is the same object");
        }

        public static void AFrameHoldsJoints()
        {
            using var game = MolenGame.Open(GameTests.Scene.Replace("scene.json", "figure.json"));
            game.AddJoints();
            Frame frame = game.ReadFrame();
            EntityHandle ann = frame.Find("ann");
            JointPose[] joints = frame.Joints(ann).ToArray();
            Assert.Equal((joints.Length, frame.JointName(ann, 1), frame.Joints(frame.Find("rules")).Length), (22, "hips", 0));
            Assert.True(Vector3.Distance(joints[1].Position, Vector3.UnitY) < 0.02f, "the hips are at half the height");
        }

        public static void AFrameHoldsPosesFieldsAndText()
        {
            using var game = MolenGame.Open(GameTests.Scene);
            int on = game.AddField("dial.on");
            Frame frame = game.ReadFrame();
            EntityHandle box = frame.Find("box"), rules = frame.Find("rules");
            Assert.Equal((frame.Entities.Length, frame.Appeared.Length, frame.IndexOf(box), frame.IndexOf(rules)), (2, 2, 0, 1));
            Assert.True(frame.Find("nobody").IsNone && frame.IndexOf(default) == -1, "an unknown id is no entity");

            EntityPose pose = frame.Poses.Items()[0];
            Assert.Equal((pose.Position, pose.Rotation, pose.Scale), (new Vector3(1, 2, 3), new Quaternion(.5f, .5f, .5f, .5f), new Vector3(4, 5, 6)));
            Assert.Equal((pose.Placed, pose.Predicted, frame.Poses.Items()[1].Placed, frame.Poses.Items()[1].Scale), (true, false, false, Vector3.One));
            Assert.Equal((frame.Field(on).Items()[0], frame.Field(on).Items()[1]), (1, double.NaN));
            Assert.Equal((frame.Id(box), frame.Text(box, "dial.text"), frame.Text(rules, "dial.text")), ("box", "grüß 😀", ""));
            Assert.Equal(frame.Json(box, "transform.pos"), "[1,2,3]");
        }

        public static void BuffersGrow()
        {
            using var game = MolenGame.Open(GameTests.Scene);
            int x = game.AddField("transform.pos[0]");
            Assert.Equal(game.ReadFrame().Field(x).Length, 2);
            string text = new('é', 9000);
            game.Command("say", $"\"{text}\"");
            game.Command("spawn", "[" + string.Join(",", Enumerable.Range(0, 500).Select(i => $"\"n{i}\"")) + "]");
            game.Step(2);
            Frame frame = game.ReadFrame();
            Assert.Equal((frame.Appeared.Length, frame.Id(frame.Entities.Items()[501]), frame.Poses.Items()[501].Position.X, frame.Field(x).Items()[501]), (500, "n499", 7, 7));
            Assert.Equal(frame.Text(frame.Entities.Items()[0], "dial.text"), text);
        }

        public static void EventsAndTheLogAreReportedOnce()
        {
            using var game = MolenGame.Open(GameTests.Scene, new GameOptions { Events = new[] { "said" } });
            game.Command("say", "\"hello\"");
            game.Step(2);
            Frame frame = game.ReadFrame();
            Assert.Equal(frame.Events.Length, 1);
            GameEvent said = frame.Events.Items()[0];
            Assert.Equal((said.Tick, said.Entity, said.Status, said.First), (1, frame.Find("box"), EventStatus.Confirmed, true));
            Assert.Equal((frame.EventType(0), frame.EventPayload(0)), ("said", "{\"entity\":\"box\"}"));
            Assert.True(game.TakeLog().Contains("said it"), "the log has the script's line");
            Assert.Equal((game.ReadFrame().Events.Length, game.TakeLog()), (0, ""));
        }

        public static void LeftHandedPosesMirrorEveryPoint()
        {
            var rotation = Quaternion.Normalize(new Quaternion(1, 2, 3, 4));
            var point = new Vector3(5, 6, 7);
            Vector3 mirrored = Vector3.Transform(Handedness.Flip(point), Handedness.Flip(rotation));
            Assert.True(Vector3.Distance(mirrored, Handedness.Flip(Vector3.Transform(point, rotation))) < 1e-4, "turning and mirroring commute");
            Assert.Equal(Handedness.Flip(point), new Vector3(-5, 6, 7));
        }

        public static void AFrameMakesNoGarbage()
        {
            using var game = MolenGame.Open("samples/duel", new GameOptions { Players = 2, AllEvents = true });
            int hp = game.AddField("health.hp");
            var objects = new EntityObjects<string>((f, entity) => f.Text(entity, "renderable.shape"), (_, _) => { }, _ => { }) { LeftHanded = true };
            (int hits, int gone, double wounds) = (0, 0, 0);
            void Play(int frames)
            {
                for (int i = 0; i < frames; i++)
                {
                    game.Key("ArrowRight", i % 20 < 10);
                    game.Axis(0, 0.5, device: "Pad");
                    game.Button(0, 1);
                    game.Command("fire", "{\"dir\":[-1,0]}", player: 1);
                    game.Advance(1.0 / 60);
                    Frame frame = game.ReadFrame();
                    objects.Update(frame);
                    gone += frame.Gone.Length;
                    int mine = frame.IndexOf(frame.Find("fighter:p1"));
                    wounds += mine < 0 ? 0 : 3 - frame.Field(hp).Items()[mine];
                    for (int e = 0; e < frame.Events.Length; e++)
                    {
                        hits += frame.EventType(e) == "fighter-hit" ? 1 : 0;
                    }
                    _ = game.TakeLog();
                }
            }
            long Garbage(Action work)
            {
                long before = GC.GetAllocatedBytesForCurrentThread();
                work();
                return GC.GetAllocatedBytesForCurrentThread() - before;
            }

            Assert.True(Garbage(() => Play(600)) > 0, "the first frames allocate, and the counter sees it");
            game.Load(Restart());
            (hits, gone, wounds) = (0, 0, 0);
            Assert.Equal(Garbage(() => Play(600)), 0);
            Assert.True(hits > 0 && gone > 0 && wounds > 0, "shots flew and hit in those frames");
        }

        // A duel in which the fighters have just joined, and face each other.
        private static byte[] Restart()
        {
            using var game = MolenGame.Open("samples/duel", new GameOptions { Players = 2 });
            game.Step();
            return game.Save();
        }
    }
}
