#nullable enable
using System.Collections.Generic;
using System.Runtime.InteropServices;
using static Molen.MolenException;

namespace Molen
{
    /// <summary>A scene's hud, filled in. It never changes. Its strings are plain text, so turn rich text off.</summary>
    public sealed unsafe class Hud
    {
        private readonly long version;

        private Hud(GameHandle handle, HudCounts counts, HudPartNumbers[] numbers)
        {
            string Read(string name, int index = 0) => new TextQuery { Of = TextQuery.Kind.Hud, Path = name, Index = index }.Text(handle);

            version = counts.Version;
            Title = Read("title");
            Goal = Read("goal");
            Ending = Read("ending.result") == "" ? null : new HudEnding(name => Read("ending." + name));
            var controls = new (string Keys, string Does)[counts.Controls];
            for (int i = 0; i < controls.Length; i++)
            {
                controls[i] = (Read("control.keys", i), Read("control.does", i));
            }
            var parts = new HudPart[counts.Parts];
            for (int i = 0; i < parts.Length; i++)
            {
                parts[i] = new HudPart(numbers[i], name => Read("part." + name, i));
            }
            Controls = controls;
            Parts = parts;
        }

        /// <summary>The game's name, for a start screen.</summary>
        public string Title { get; }

        /// <summary>What the player has to do.</summary>
        public string Goal { get; }

        /// <summary>The controls, in words.</summary>
        public IReadOnlyList<(string Keys, string Does)> Controls { get; }

        /// <summary>The text and bars to show now.</summary>
        public IReadOnlyList<HudPart> Parts { get; }

        /// <summary>Null while the game goes on. In a match it comes only once it is confirmed.</summary>
        public HudEnding? Ending { get; }

        /// <summary>Returns the last frame's hud, which is <paramref name="before"/> unless it has changed.</summary>
        internal static Hud? Latest(GameHandle handle, Hud? before)
        {
            using GameHandle.Lease lease = handle.Borrow();
            HudCounts counts;
            Check(Native.molen_read_hud(lease.Game, &counts));
            if (counts.Version == 0)
            {
                return null;
            }
            if (before != null && before.version == counts.Version)
            {
                return before;
            }
            var numbers = new HudPartNumbers[counts.Parts];
            fixed (HudPartNumbers* start = numbers)
            {
                Check(Native.molen_copy_hud_parts(lease.Game, start, (nuint)numbers.Length));
            }
            return new Hud(handle, counts, numbers);
        }
    }

    /// <summary>A piece of text, a bar, or both.</summary>
    public sealed class HudPart
    {
        internal HudPart(HudPartNumbers numbers, System.Func<string, string> read)
        {
            (Name, At, Label, Text, Color, Mark) = (read("name"), read("at"), read("label"), read("text"), read("color"), read("mark"));
            Entity = numbers.Entity;
            Above = numbers.Above;
            Fill = numbers.Fill < 0 ? (double?)null : numbers.Fill;
        }

        /// <summary>Its key in the scene's block.</summary>
        public string Name { get; }

        /// <summary>Such as "top-left", or "over" for one that follows <see cref="Entity"/>.</summary>
        public string At { get; }

        /// <summary>A small caption.</summary>
        public string Label { get; }

        /// <summary>The text beside the caption.</summary>
        public string Text { get; }

        /// <summary>"#rrggbb" or "".</summary>
        public string Color { get; }

        /// <summary>For a part about a local player: "You", or the seat where there are several.</summary>
        public string Mark { get; }

        /// <summary>How full its bar is, from 0 to 1, or null if it has none.</summary>
        public double? Fill { get; }

        /// <summary>The entity that it is over, if any.</summary>
        public EntityHandle Entity { get; }

        /// <summary>How far up the screen from that entity, in the world's units.</summary>
        public double Above { get; }
    }

    /// <summary>How the game has ended for this machine's players.</summary>
    public sealed class HudEnding
    {
        internal HudEnding(System.Func<string, string> read) =>
            (Name, Result, Text, Detail) = (read("name"), read("result"), read("text"), read("detail"));

        /// <summary>Its key in the scene's block.</summary>
        public string Name { get; }

        /// <summary>"win", "lose" or "over".</summary>
        public string Result { get; }

        /// <summary>The headline.</summary>
        public string Text { get; }

        /// <summary>A line under it.</summary>
        public string Detail { get; }
    }

    [StructLayout(LayoutKind.Sequential)]
    internal readonly struct HudCounts
    {
        public readonly long Version;
        public readonly int Parts, Controls;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal readonly struct HudPartNumbers
    {
        public readonly EntityHandle Entity;
        public readonly double Above, Fill;
    }
}
