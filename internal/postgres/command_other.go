//go:build !linux

package postgres

import "os/exec"

// Outside Linux the server runs as the current user, who must not be root.
func handOver(string) error { return nil }

func command(program, data string, args ...string) (cmd *exec.Cmd, done func(), err error) {
	cmd = exec.Command(program, append([]string{"-D", data}, args...)...)
	cmd.Env = []string{"LC_ALL=C"}
	return cmd, func() {}, nil
}
