package cli

import (
	"cmp"
	"context"
	"math"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/molen-sim/molen/value"
)

// A flag that several commands take is defined here, once. Where one takes a note,
// that is what the command adds to the flag's help.

const defaultRelayAddress = "127.0.0.1:7777"

// fileFlag adds a flag that names a file with one of the extensions, or with any.
func fileFlag(c *cobra.Command, to *string, name, usage string, extensions ...string) {
	c.Flags().Var((*fileName)(to), name, usage)
	if len(extensions) > 0 {
		_ = c.MarkFlagFilename(name, extensions...)
	} else {
		_ = c.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(nil, cobra.ShellCompDirectiveDefault))
	}
}

func dirFlag(c *cobra.Command, to *string, name, usage string) {
	c.Flags().Var((*fileName)(to), name, usage)
	_ = c.MarkFlagDirname(name)
}

func numberFlag[N int | int64](c *cobra.Command, to *N, name string, least int64, usage string) {
	c.Flags().Var(number[N]{to, least, value.MaxInteger}, name, usage)
}

// choiceFlag leaves it to the command to refuse a word that is not a choice.
func choiceFlag(c *cobra.Command, to *string, name, usage string, choices ...string) {
	c.Flags().StringVar(to, name, *to, usage+": "+strings.Join(choices, ", "))
	_ = c.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(choices, cobra.ShellCompDirectiveNoFileComp))
}

// projectFlags are for a command that reads a scene, and already has its body.
func (s *session) projectFlags(c *cobra.Command) {
	fileFlag(c, &s.opener.Project, "project", "use the project in `FILE` (default: the nearest project.json above the scene)", "json")
	c.Flags().Var((*fileNames)(&s.opener.Overlays), "with", "merge the partial scene in `FILE` over the scene; may be repeated")
	_ = c.MarkFlagFilename("with", "json")
	c.Flags().Var(setupFile{&s.opener.Overlays}, "setup", "use the setup module in `FILE` (default: the project's)")
	_ = c.MarkFlagFilename("setup", "mjs", "js", "ts")
	c.Flags().BoolVar(&s.opener.Strict, "strict", false, "fail on warnings, on components that nothing sets and on commands that nothing handles")
	c.PostRunE = work(func(context.Context, []string) error { return s.checkStrict() })
}

// sceneFlags are for a command that runs a scene.
func (s *session) sceneFlags(c *cobra.Command) {
	s.projectFlags(c)
	name := "seed"
	if c.Flags().Lookup(name) != nil { // see commandSeedFlag
		name = "world-seed"
	}
	c.Flags().Var((*seedFlag)(&s.opener.Seed), name, "replace the world's `SEED`, with a number or text")
	c.Flags().BoolVar(&s.opener.Interpret, "interpret", false, "interpret every script, and compile none; slower, with the same results")
	c.Flags().BoolVar(&s.opener.AllowContentDrift, "allow-content-drift", false, "load a keyframe, fixture or recording that was made with other packs")
}

// commandSeedFlag is for a command that makes up its players' input. It comes before sceneFlags.
func commandSeedFlag(c *cobra.Command, to *int64) {
	*to = 1
	c.Flags().Var(number[int64]{to, 0, math.MaxInt64}, "seed", "make up the commands from the seed `N`; the world has --world-seed")
}

// recordingFlags are for a command that plays recordings.
func (s *session) recordingFlags(c *cobra.Command) {
	fileFlag(c, &s.opener.Scene, "scene", "play a recording on this `SCENE`", sceneExtensions...)
	dirFlag(c, &s.opener.Bundles, "bundles", "play a recording on the bundle in `DIR` that it was made with")
	apart(c, "bundles", "scene", "with", "setup", "project")
}

// startFlags say how a scene's run begins.
func (s *session) startFlags(c *cobra.Command) {
	commandsFlag(c, &s.opener.Commands)
	fileFlag(c, &s.opener.From, "from", "start from the keyframe in `FILE`", "json")
}

func commandsFlag(c *cobra.Command, to *string) {
	fileFlag(c, to, "commands", "play the commands in `FILE`; a fixture will do", "json")
}

func ticksFlag(c *cobra.Command, to *int64, note string) {
	numberFlag(c, to, "ticks", 1, "run for `N` ticks"+note)
}

func assertFlag(c *cobra.Command, to *string) {
	fileFlag(c, to, "assert", "hold the run to the assertions in `FILE`", "json")
}

func hashFlag(c *cobra.Command, to *bool) {
	c.Flags().BoolVar(to, "hash", false, "print the state hash")
}

func jsonFlag(c *cobra.Command, to *bool) {
	c.Flags().BoolVar(to, "json", false, "print the result as one JSON object")
}

func traceFlag(c *cobra.Command, to *bool) {
	c.Flags().BoolVar(to, "trace", false, "with --record, also keep the events and what each system changed")
}

func ignoreFlag(c *cobra.Command, to *[]string) {
	c.Flags().StringSliceVar(to, "ignore", nil, "pass over differences in a `COMPONENT[.FIELD]`; may be repeated")
}

func selectFlag(c *cobra.Command, to *[]string, note string) {
	c.Flags().StringArrayVar(to, "select", nil, "print what a `SELECTOR` picks"+note)
}

func shardFlag(c *cobra.Command, to *shard) {
	c.Flags().Var(to, "shard", "run only part I of N, counted from 1")
}

func outFileFlag(c *cobra.Command, to *string, note string, extensions ...string) {
	fileFlag(c, to, "out", "write to `FILE`"+note, extensions...)
}

func forceFlag(c *cobra.Command, to *bool) {
	c.Flags().BoolVar(to, "force", false, "let --out replace a file")
}

func outDirFlag(c *cobra.Command, to *string) {
	dirFlag(c, to, "out", "write into `DIR`, which is made if it is missing")
}

func addrFlag(c *cobra.Command, to *string, usual string) {
	c.Flags().StringVar(to, "addr", usual, "listen on `HOST:PORT`; port 0 takes any that is free")
}

func relayFlag(c *cobra.Command, to *string, usual string) {
	c.Flags().StringVar(to, "relay", usual, "connect to the relay at `URL`")
}

func roomFlag(c *cobra.Command, to *string, note string) {
	c.Flags().StringVar(to, "room", "", "the room's `NAME`"+note)
}

// tokenFlag is read through [token], so that help never prints the secret as a default.
func tokenFlag(c *cobra.Command, to *string, note string) {
	c.Flags().StringVar(to, "token", "", "the relay's `SECRET`"+note+" (default: $MOLEN_TOKEN)")
}

// White space around it, such as the CR of a file from Windows, is no part of it.
func token(flag string) string { return strings.TrimSpace(cmp.Or(flag, os.Getenv("MOLEN_TOKEN"))) }

func termsFlag(c *cobra.Command, to *string) {
	fileFlag(c, to, "terms", "bind the room to the terms in `FILE`", "json")
}

func playersFlag(c *cobra.Command, to *int) {
	*to = 2
	c.Flags().Var(number[int]{to, 2, 16}, "players", "give a new match `N` seats; from 2 to 16")
}

func seatsFlag(c *cobra.Command, to *[]string) {
	c.Flags().StringSliceVar(to, "seats", nil, "play in all these `SEATS` from one machine, such as p1,p2")
	apart(c, "seats", "seat", "spectator")
}

// matchSaveFlag is not the opener's --from, since every peer loads the save for itself.
func matchSaveFlag(c *cobra.Command, to *string, note string) {
	fileFlag(c, to, "from", "start from the keyframe in `FILE`"+note, "json")
}

// roleFlags say who a peer is in its room.
func roleFlags(c *cobra.Command, seat *string, spectator, authority *bool) {
	c.Flags().StringVar(seat, "seat", "", "play in this `SEAT`, such as p2")
	c.Flags().BoolVar(spectator, "spectator", false, "take no seat, and only watch")
	c.Flags().BoolVar(authority, "authority", false, "be the peer whose state is right in a desync")
	apart(c, "spectator", "seat")
}
