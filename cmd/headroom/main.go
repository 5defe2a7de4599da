// Headroom is an offline capacity workbench for EC2. Run it without arguments for the web app.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"reflect"
	"slices"
	"strings"
	"syscall"

	"github.com/alecthomas/kong"

	"github.com/headroom/headroom/sim"
	"github.com/headroom/headroom/sim/params"
	"github.com/headroom/headroom/snapshots"
)

// Exit statuses.
const (
	exitYes    = 0
	exitNo     = 1
	exitFailed = 2
)

// errNo ends a command whose answer, already printed, is no or marginal.
var errNo = errors.New("the answer is no")

type terminal struct {
	in       io.Reader
	out, err io.Writer
}

type cli struct {
	Serve    serveCmd    `cmd:"" default:"withargs" help:"Open the web app. This is the default."`
	Snapshot snapshotCmd `cmd:"" help:"Take and handle snapshots."`
	Run      runCmd      `cmd:"" group:"Reviews" help:"Answer a saved scenario."`
	Compare  compareCmd  `cmd:"" group:"Reviews" help:"Set saved scenarios side by side."`
	Review   reviewCmd   `cmd:"" group:"Reviews" help:"Run a review, to read, to export or to gate a pull request."`

	Completion completionCmd    `cmd:"" help:"Print the script that completes commands in a shell."`
	Version    kong.VersionFlag `help:"Print the version."`
}

func isFixedCommand(name string) bool {
	_, found := reflect.TypeFor[cli]().FieldByNameFunc(func(field string) bool { return strings.ToLower(field) == name && field != "Version" })
	return found
}

const description = `An offline capacity workbench for EC2.

Examples:

  headroom
  headroom node m7i.2xlarge --fit cpu=2,memory=6Gi
  headroom pack example:shop --today m5.4xlarge=9`

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	// A second signal ends a command that is waiting where it cannot be cancelled.
	context.AfterFunc(ctx, stop)
	os.Exit(run(ctx, os.Args[1:], &terminal{in: os.Stdin, out: os.Stdout, err: os.Stderr}))
}

// parse returns the command that the arguments ask for. It returns none if it has already answered
// them, as it does --help, --version and a shell's request for completions.
func parse(ctx context.Context, args []string, term *terminal) (*kong.Context, error) {
	answered := false
	parser := kong.Must(&cli{}, append(simulationCommands(args),
		kong.Name("headroom"),
		kong.Description(description),
		kong.Vars{"version": version()},
		kong.Writers(term.out, term.err),
		kong.Exit(func(int) { answered = true }),
		kong.ConfigureHelp(kong.HelpOptions{Compact: true, NoExpandSubcommands: true, WrapUpperBound: 100}),
		kong.BindTo(ctx, (*context.Context)(nil)),
		kong.Bind(term),
	)...)
	if completing() {
		return nil, printCompletions(parser)
	}
	if len(args) > 0 && sim.Find(args[0]) != nil {
		args = params.ExpandRanges(sim.Find(args[0]).Scenario().Fields(), args)
		args = filesLast(parser.Model, args)
	}
	command, err := parser.Parse(args)
	if answered {
		return nil, nil
	}
	return command, err
}

// run carries out one command line and returns its exit status.
func run(ctx context.Context, args []string, term *terminal) int {
	namesSnapshot := func(arg string) bool { return strings.HasPrefix(arg, "--snapshot") }
	if len(args) > 0 && sim.Find(args[0]) != nil && !slices.ContainsFunc(args, namesSnapshot) {
		go snapshots.Bundled() //nolint:errcheck // opened while the flags are parsed; the command waits for the same result
	}
	command, err := parse(ctx, args, term)
	if err == nil && command != nil {
		err = command.Run()
	}
	switch {
	case err == nil:
		return exitYes
	case errors.Is(err, errNo):
		return exitNo
	}
	for line := range strings.Lines(err.Error()) {
		_, _ = fmt.Fprintln(term.err, "headroom:", strings.TrimSuffix(line, "\n")) // nowhere else to report to
	}
	return exitFailed
}
