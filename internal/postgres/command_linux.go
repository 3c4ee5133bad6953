package postgres

import (
	"errors"
	"os"
	"os/exec"
	osuser "os/user"
	"path/filepath"
	"strconv"
	"syscall"
)

// account returns who runs the server, or nil for the current user. Postgres refuses to run as root.
func account() (*syscall.Credential, error) {
	if os.Geteuid() != 0 {
		return nil, nil
	}
	for _, name := range []string{"planner", "postgres", "nobody"} {
		if found, err := osuser.Lookup(name); err == nil {
			uid, uidErr := strconv.ParseUint(found.Uid, 10, 32)
			gid, gidErr := strconv.ParseUint(found.Gid, 10, 32)
			return &syscall.Credential{Uid: uint32(uid), Gid: uint32(gid)}, errors.Join(uidErr, gidErr)
		}
	}
	return nil, errors.New("postgres cannot run as root: create an account named planner for it")
}

// handOver gives a tree to the server's account.
func handOver(root string) error {
	owner, err := account()
	if owner == nil || err != nil {
		return err
	}
	return filepath.WalkDir(root, func(path string, _ os.DirEntry, err error) error {
		if err != nil {
			return err
		}
		return os.Lchown(path, int(owner.Uid), int(owner.Gid))
	})
}

// command prepares one of the server's programs on a data directory. Call done once it has started.
func command(program, data string, args ...string) (cmd *exec.Cmd, done func(), err error) {
	owner, err := account()
	if err != nil {
		return nil, nil, err
	}
	if err := handOver(data); err != nil {
		return nil, nil, err
	}
	dir, err := os.Open(data)
	if err != nil {
		return nil, nil, err
	}
	// The program reaches its directory through an open descriptor, since its account may not pass through the
	// parents: root's home and a directory from mktemp are closed to others.
	cmd = exec.Command(program, append([]string{"-D", "/proc/self/fd/3"}, args...)...)
	cmd.Dir, cmd.ExtraFiles, cmd.Env = "/", []*os.File{dir}, []string{"LC_ALL=C"}
	// In a process group of its own, Ctrl-C does not stop it before the service has finished its requests.
	cmd.SysProcAttr = &syscall.SysProcAttr{Credential: owner, Setpgid: true, Pdeathsig: syscall.SIGINT}
	return cmd, func() { dir.Close() }, nil
}
