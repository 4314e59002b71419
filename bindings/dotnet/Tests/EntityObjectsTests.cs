using System.Collections.Generic;
using System.Numerics;

namespace Molen.Tests
{
    internal static class EntityObjectsTests
    {
        public static void ObjectsFollowTheirEntities()
        {
            using var game = MolenGame.Open(GameTests.Scene);
            var engine = new Engine();
            Assert.Equal(engine.Update(game.ReadFrame()), "+box");
            Assert.Equal(engine.Objects.Find(game.ReadFrame().Find("box"))!.Pose.Position, new Vector3(1, 2, 3));
            Assert.Equal(engine.Update(After(game, "spawn", "[\"a\",\"b\"]")), "+a +b");

            After(game, "destroy", "\"a\""); // a frame that the objects never see
            Assert.Equal(engine.Update(After(game, "spawn", "[\"a\"]")), "-a +a");
            Frame frame = After(game, "destroy", "\"b\"");
            Assert.Equal(engine.Update(frame), "-b");
            Assert.Equal(engine.Update(frame), "");

            engine.Objects.Remove(frame.Find("a"));
            Assert.Equal(engine.Update(frame), "-a +a");
        }

        public static void ObjectsStartLateAndChangeGames()
        {
            using var game = MolenGame.Open(GameTests.Scene);
            using var next = MolenGame.Open(GameTests.Scene);
            var engine = new Engine();
            engine.Objects.LeftHanded = true;
            game.ReadFrame();
            Frame frame = game.ReadFrame();
            Assert.Equal(engine.Update(frame), "+box");
            EntityPose pose = engine.Objects.Find(frame.Find("box"))!.Pose;
            Assert.Equal((pose.Position, pose.Rotation, pose.Scale), (new Vector3(-1, 2, 3), new Quaternion(.5f, -.5f, -.5f, .5f), new Vector3(4, 5, 6)));
            Assert.Equal(engine.Update(next.ReadFrame()), "-box +box");
        }

        private static Frame After(MolenGame game, string command, string payload)
        {
            game.Command(command, payload);
            game.Step(2);
            return game.ReadFrame();
        }

        private sealed class Node
        {
            public string Name = "";
            public EntityPose Pose;
        }

        /// <summary>Draws every entity but "rules", and notes what it creates and destroys.</summary>
        private sealed class Engine
        {
            private readonly List<string> changes = new();

            public Engine() => Objects = new(Create, (node, pose) => node.Pose = pose, node => changes.Add("-" + node.Name));

            public EntityObjects<Node> Objects { get; }

            public string Update(Frame frame)
            {
                Objects.Update(frame);
                string noted = string.Join(" ", changes);
                changes.Clear();
                return noted;
            }

            private Node? Create(Frame frame, EntityHandle entity)
            {
                string id = frame.Id(entity);
                if (id == "rules")
                {
                    return null;
                }
                changes.Add("+" + id);
                return new Node { Name = id };
            }
        }
    }
}
