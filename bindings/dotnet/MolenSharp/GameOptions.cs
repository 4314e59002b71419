#nullable enable
using System.Collections.Generic;
using System.Globalization;
using System.Linq;
using System.Text;

namespace Molen
{
    /// <summary>How to open a game. What is left null has its default.</summary>
    public sealed class GameOptions
    {
        /// <summary>Replaces the scene's seed with a text.</summary>
        public string? Seed { get; set; }

        /// <summary>Replaces it with a number, unless <see cref="Seed"/> is set. The seeds 7 and "7" differ.</summary>
        public long? SeedNumber { get; set; }

        /// <summary>Overlays to apply.</summary>
        public IReadOnlyList<string>? With { get; set; }

        /// <summary>Compile no script.</summary>
        public bool Interpret { get; set; }

        /// <summary>Have every event in frames.</summary>
        public bool AllEvents { get; set; }

        /// <summary>Have the events of these types in frames.</summary>
        public IReadOnlyList<string>? Events { get; set; }

        /// <summary>How many play at this machine; default 1. They are numbered from 0.</summary>
        public int? Players { get; set; }

        /// <summary>The relay's URL. With this and <see cref="Room"/>, the game joins a match.</summary>
        public string? Relay { get; set; }

        /// <summary>The room's name.</summary>
        public string? Room { get; set; }

        /// <summary>The relay's token, or a ticket.</summary>
        public string? Token { get; set; }

        /// <summary>The seats to take, one for each player; default any.</summary>
        public IReadOnlyList<string>? Seats { get; set; }

        /// <summary>Watch, and take no seat.</summary>
        public bool Spectator { get; set; }

        /// <summary>The tick of the match at which to stop.</summary>
        public long? End { get; set; }

        /// <summary>How many seats the match has: offline, or in a room that has no terms yet.</summary>
        public int? Size { get; set; }

        /// <summary>Proposed to a room that has no terms yet: the input delay, in ticks.</summary>
        public int? Delay { get; set; }

        /// <summary>Proposed likewise: the rollback window, in ticks.</summary>
        public int? Window { get; set; }

        /// <summary>The game's own JSON: offline, or in a room that has no terms yet.</summary>
        public string? GameJson { get; set; }

        /// <summary>Proposed likewise: a save to start from, as <see cref="MolenGame.Save"/> gave it.</summary>
        public byte[]? Save { get; set; }

        internal string ToJson()
        {
            var members = new (string Name, string? Json)[]
            {
                ("seed", Quote(Seed) ?? Number(SeedNumber)),
                ("with", List(With)),
                ("interpret", Flag(Interpret)),
                ("events", Flag(AllEvents) ?? List(Events)),
                ("players", Number(Players)),
                ("relay", Quote(Relay)),
                ("room", Quote(Room)),
                ("token", Quote(Token)),
                ("seats", List(Seats)),
                ("spectator", Flag(Spectator)),
                ("end", Number(End)),
                ("size", Number(Size)),
                ("delay", Number(Delay)),
                ("window", Number(Window)),
                ("game", GameJson),
                ("save", Save == null ? null : Quote(Encoding.UTF8.GetString(Save))),
            };
            return "{" + string.Join(",", members.Where(m => m.Json != null).Select(m => $"\"{m.Name}\":{m.Json}")) + "}";
        }

        private static string? Flag(bool set) => set ? "true" : null;

        private static string? Number(long? number) => number?.ToString(CultureInfo.InvariantCulture);

        private static string? List(IReadOnlyList<string>? texts) =>
            texts == null ? null : "[" + string.Join(",", texts.Select(Quote)) + "]";

        private static string? Quote(string? text)
        {
            if (text == null)
            {
                return null;
            }
            var json = new StringBuilder("\"");
            foreach (char c in text)
            {
                if (c < ' ' || c == '"' || c == '\\')
                {
                    json.Append("\\u").Append(((int)c).ToString("x4", CultureInfo.InvariantCulture));
                }
                else
                {
                    json.Append(c);
                }
            }
            return json.Append('"').ToString();
        }
    }
}
