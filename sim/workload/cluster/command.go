package cluster

import (
	"bytes"
	"cmp"
	"errors"
	"regexp"
	"strings"

	"github.com/kballard/go-shellquote"

	"github.com/headroom/headroom/sim/workload"
)

var subnetID = regexp.MustCompile(`subnet-\w+`)

// readCommand reads `aws sagemaker create-cluster`, which may stand in a script or a note.
func readCommand(text []byte) (workload.Cluster, error) {
	start := createCommand.FindIndex(text)[0]
	line, command := 1+bytes.Count(text[:start], []byte("\n")), ""
	var words []string
	var err error
	for each := range strings.Lines(string(text[start:])) {
		command += strings.TrimRight(each, " \t\n") + "\n"
		if strings.HasSuffix(command, "\\\n") || strings.Count(command, "'")%2 == 1 {
			err = errors.New("a quote or a last line is missing")
		} else if words, err = shellquote.Split(command); err == nil {
			break
		}
	}
	if err != nil {
		return workload.Cluster{}, workload.Faultf("", line, "the command does not end: %w", err)
	}
	flags := map[string]string{}
	for i, word := range words {
		if name, value, joined := strings.Cut(word, "="); strings.HasPrefix(word, "--") && joined {
			flags[name] = value
		} else if i+1 < len(words) {
			flags[word] = words[i+1]
		}
	}
	groups := cmp.Or(flags["--instance-groups"], flags["--cli-input-json"])
	if !strings.Contains(groups, "{") || strings.HasPrefix(flags["--vpc-config"], "file:") {
		return workload.Cluster{}, workload.Faultf("", line, "the command has its groups or subnets in a file or in shorthand; give the request as JSON")
	}
	// Blank lines before the JSON make its lines those of the file.
	before := line - 1 + strings.Count(command[:max(0, strings.Index(command, groups))], "\n")
	c, err := readHyperPod([]byte(strings.Repeat("\n", before) + groups))
	for i := range c.Groups {
		if g := &c.Groups[i]; len(g.Subnets) == 0 {
			g.Subnets = subnetID.FindAllString(flags["--vpc-config"], -1)
		}
	}
	for _, name := range []string{"eks", "slurm"} {
		if strings.Contains(strings.ToLower(flags["--orchestrator"]), name) && c.Platform == "" {
			c.Platform = name
		}
	}
	c.Region = cmp.Or(regionName.FindString(flags["--region"]), c.Region)
	c.Continuous = c.Continuous || strings.EqualFold(flags["--node-provisioning-mode"], "Continuous")
	return c, err
}
