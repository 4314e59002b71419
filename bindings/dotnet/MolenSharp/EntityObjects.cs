#nullable enable
using System;
using System.Collections.Generic;

namespace Molen
{
    /// <summary>
    /// Keeps one of an engine's objects for each entity of a game: it creates, moves and destroys them as frames say.
    /// </summary>
    /// <typeparam name="T">The engine's object, such as a GameObject or a Node3D.</typeparam>
    public sealed class EntityObjects<T> where T : class
    {
        private readonly Func<Frame, EntityHandle, T?> create;
        private readonly Action<T, EntityPose> move;
        private readonly Action<T> destroy;
        private readonly Dictionary<EntityHandle, T?> objects = new(); // null for an entity that is not drawn
        private Frame? followed;
        private long frameNumber; // of the last frame whose gone entities were all destroyed

        /// <summary>Takes the three things that only the engine can do.</summary>
        /// <param name="create">Makes an entity's object, or returns null if it is not drawn. It is asked once.</param>
        /// <param name="move">Puts an object in place, in every frame in which its entity has a transform.</param>
        /// <param name="destroy">Removes the object of an entity that has gone.</param>
        public EntityObjects(Func<Frame, EntityHandle, T?> create, Action<T, EntityPose> move, Action<T> destroy)
        {
            this.create = create ?? throw new ArgumentNullException(nameof(create));
            this.move = move ?? throw new ArgumentNullException(nameof(move));
            this.destroy = destroy ?? throw new ArgumentNullException(nameof(destroy));
        }

        /// <summary>Whether poses are given in Unity's axes.</summary>
        public bool LeftHanded { get; set; }

        /// <summary>An entity's object, or null.</summary>
        public T? Find(EntityHandle entity) => objects.TryGetValue(entity, out T? found) ? found : null;

        /// <summary>
        /// Makes the objects match a frame. It need not see every frame. One of another game replaces them all.
        /// </summary>
        public void Update(Frame frame)
        {
            if (frame != followed)
            {
                Clear();
                followed = frame;
            }
            ReadOnlySpan<EntityHandle> gone = frame.Number - frameNumber <= 1 ? frame.Gone : MissingFrom(frame);
            foreach (EntityHandle entity in gone.Items())
            {
                Remove(entity);
            }
            frameNumber = frame.Number;

            Span<EntityHandle> entities = frame.Entities.Items();
            Span<EntityPose> poses = frame.Poses.Items();
            for (int i = 0; i < entities.Length; i++)
            {
                if (!objects.TryGetValue(entities[i], out T? drawn))
                {
                    objects[entities[i]] = drawn = create(frame, entities[i]);
                }
                if (drawn != null && poses[i].Placed)
                {
                    move(drawn, LeftHanded ? poses[i].ToLeftHanded() : poses[i]);
                }
            }
        }

        /// <summary>Destroys an entity's object. If the entity lives on, the next update creates one anew.</summary>
        public void Remove(EntityHandle entity)
        {
            if (objects.Remove(entity, out T? drawn) && drawn != null)
            {
                destroy(drawn);
            }
        }

        /// <summary>Destroys every object.</summary>
        public void Clear()
        {
            foreach (EntityHandle entity in new List<EntityHandle>(objects.Keys))
            {
                Remove(entity);
            }
            (followed, frameNumber) = (null, 0);
        }

        private EntityHandle[] MissingFrom(Frame frame)
        {
            var missing = new HashSet<EntityHandle>(objects.Keys);
            foreach (EntityHandle entity in frame.Entities.Items())
            {
                missing.Remove(entity);
            }
            var list = new EntityHandle[missing.Count];
            missing.CopyTo(list);
            return list;
        }
    }
}
