package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/alecthomas/kong"
	"golang.org/x/term"

	"github.com/headroom/headroom/internal/suggest"
	"github.com/headroom/headroom/sim"
	"github.com/headroom/headroom/sim/params"
	"github.com/headroom/headroom/sim/report"
	"github.com/headroom/headroom/sim/review"
	"github.com/headroom/headroom/sim/workload/reader"
	"github.com/headroom/headroom/snapshots"
)

// simulateCmd is the command of any simulation: its flags are the simulation's Params.
type simulateCmd struct {
	Params sim.Params `embed:""`
	// Outlook is a *sim.Outlook for a question, and otherwise has no flags.
	Outlook any       `embed:""`
	Saving  saving    `embed:"" group:"Scenario"`
	Scope   sim.Scope `embed:"" group:"Data"`
	Output  output    `embed:"" group:"Output"`

	simulation *sim.Simulation
}

// simulationCommands leaves out those that the arguments rule out, as building all takes 10 ms.
func simulationCommands(args []string) []kong.Option {
	var options []kong.Option
	named := len(args) > 0 && !completing() && (sim.Find(args[0]) != nil || isFixedCommand(args[0]))
	for _, s := range sim.Simulations {
		if named && s.Name != args[0] {
			continue
		}
		cmd := &simulateCmd{Params: s.Scenario().Params, Outlook: &struct{}{}, simulation: s}
		if s.IsQuestion() {
			cmd.Outlook = &s.Scenario().Outlook
		}
		options = append(options, kong.DynamicCommand(s.Name, s.Question, "Questions", cmd))
	}
	return append(options, kong.PostBuild(completeHelp))
}

// completeHelp adds what kong does not know of each option to its help.
func completeHelp(k *kong.Kong) error {
	for _, command := range k.Model.Children {
		s := sim.Find(command.Name)
		if s == nil {
			continue
		}
		fields := map[string]params.Field{}
		for _, f := range s.Scenario().Inputs() {
			fields[f.Name] = f
		}
		for _, flag := range command.Flags {
			if f := fields[flag.Name]; f.Choices != nil {
				flag.Help += " Choices: " + suggest.List(f.Choices, "or") + "."
			} else if f.Ranged {
				flag.Help += " Or with -min and -max."
			}
		}
	}
	return nil
}

func (c *simulateCmd) Help() string {
	return "Examples:\n\n  " + strings.ReplaceAll(c.simulation.Usage, "\n", "\n  ")
}

func (c *simulateCmd) Run(ctx context.Context, t *terminal) error {
	if p, ok := c.Params.(interface{ SortArguments(func(string) bool) }); ok {
		p.SortArguments(looksLikeFile)
	}
	snapshot, err := snapshots.Open(ctx, c.Scope.Snapshot)
	if err != nil {
		return err
	}
	s := &sim.Scenario{
		Simulation: c.simulation, Params: c.Params, Scope: c.Scope,
		Open: reader.Disk(t.in), OpenPath: func(name string) (io.ReadCloser, error) { return os.Open(name) },
	}
	if outlook, has := c.Outlook.(*sim.Outlook); has {
		s.Outlook = *outlook
	}
	var saved *review.Saved
	files := s.Query()["files"]
	defer spareMemory(files)()
	// Standard input can be read only once.
	if c.Saving.Save != "" || s.Outlook.Sweep != "" {
		if saved, err = review.Capture(ctx, s, snapshot); err == nil {
			s, err = saved.Scenario(nil)
		}
		if err != nil {
			return err
		}
	}
	o, err := review.Answer(ctx, snapshot, s)
	if err == nil && c.Saving.Save != "" {
		saved.Record(o)
		if err = c.Saving.write(saved, files); err == nil {
			_, err = fmt.Fprintf(t.err, "Saved as %s; `headroom run` answers it again.\n", c.Saving.Save)
		}
	}
	if err != nil {
		return err
	}
	return c.Output.write(t.out, o.Report)
}

// looksLikeFile also holds for a file that is missing, so that the error says so.
func looksLikeFile(name string) bool {
	_, err := os.Stat(name)
	extensions := []string{".yaml", ".yml", ".json", ".csv", ".tsv", ".txt", ".xlsx"}
	return err == nil || name == "-" || reader.IsBuiltIn(name) || strings.ContainsAny(name, `/\`) || slices.Contains(extensions, filepath.Ext(name))
}

// output is the flags of every command that prints a report.
type output struct {
	Format string `enum:"table,json,csv,markdown" default:"table" help:"One of ${enum}."`
	Table  string `placeholder:"ID" help:"The table that --format csv writes. By default, the first."`
	Export string `placeholder:"ID" help:"Write only this file for another tool, such as nodepools."`
}

// write prints the report, and returns errNo if its answer is no or marginal.
func (o output) write(w io.Writer, r *report.Report) error { return o.writeWith(w, r.Write, r.OK()) }

func (o output) writeWith(w io.Writer, write func(io.Writer, report.Output) error, ok bool) error {
	file, isFile := w.(*os.File)
	color := isFile && term.IsTerminal(int(file.Fd())) && os.Getenv("NO_COLOR") == ""
	err := write(w, report.Output{Format: o.Format, Table: o.Table, Export: o.Export, Color: color})
	if err == nil && !ok {
		return errNo
	}
	return err
}

// filesLast gathers a command's arguments after its flags, as kong takes a list only in one piece.
func filesLast(app *kong.Application, args []string) []string {
	command := app.Children[slices.IndexFunc(app.Children, func(c *kong.Node) bool { return c.Name == args[0] })]
	flags, rest := args[:1:1], []string(nil)
	for i := 1; i < len(args); i++ {
		takesValue := func(f *kong.Flag) bool { return "--"+f.Name == args[i] && !f.IsBool() }
		switch {
		case args[i] == "--":
			return slices.Concat(flags, args[i:i+1], rest, args[i+1:])
		case slices.ContainsFunc(command.Flags, takesValue):
			if i++; i == len(args) {
				return args
			}
			flags = append(flags, args[i-1:i+1]...)
		case len(args[i]) > 1 && args[i][0] == '-':
			flags = append(flags, args[i])
		default:
			rest = append(rest, args[i])
		}
	}
	return append(flags, rest...)
}
