package postgres

import (
	"context"
	"fmt"
	"log/slog"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"time"

	embedded "github.com/fergusstrange/embedded-postgres/v2"

	"planner/planner"
)

const installHint = "install it (Debian or Ubuntu: apt install postgresql; Fedora: dnf install postgresql-server; " +
	"macOS: brew install postgresql@17), name its bin directory with --postgres-bin, or pass --database-url"

var (
	// installDirs are where Debian, Red Hat, Alpine and Homebrew put the server's programs.
	installDirs = []string{
		"/usr/lib/postgresql/*/bin", "/usr/pgsql-*/bin", "/usr/libexec/postgresql*",
		"/opt/homebrew/opt/postgresql*/bin", "/usr/local/opt/postgresql*/bin",
	}
	downloads    = map[string]embedded.PostgresVersion{"": embedded.V17, "15": embedded.V15, "16": embedded.V16, "17": embedded.V17, "18": embedded.V18}
	versionMajor = regexp.MustCompile(`\(PostgreSQL\) (\d+)`)
)

// findPrograms returns a directory with the server's programs. Existing data needs its own major version; new data takes any.
func findPrograms(ctx context.Context, configured, major string) (string, error) {
	wanted := "Postgres"
	if major != "" {
		wanted = "Postgres " + major + ", which the existing data needs,"
	}
	if configured != "" {
		if !holds(configured, major) {
			return "", fmt.Errorf("%s is not in %s: %s", wanted, configured, installHint)
		}
		return filepath.Abs(configured)
	}
	for _, dir := range installed() {
		if holds(dir, major) {
			return dir, nil
		}
	}
	dir, err := download(ctx, major)
	if err != nil {
		return "", fmt.Errorf("%s is not installed and could not be downloaded (%w): %s", wanted, err, installHint)
	}
	return dir, nil
}

// installed lists the directories that may hold Postgres: the one on PATH, and then the newest first.
func installed() []string {
	var dirs []string
	for _, pattern := range installDirs {
		matches, _ := filepath.Glob(pattern)
		dirs = append(dirs, matches...)
	}
	slices.SortFunc(dirs, func(a, b string) int { return planner.NaturalCompare(b, a) })
	if path, err := exec.LookPath("postgres"); err == nil {
		if path, err = filepath.EvalSymlinks(path); err == nil {
			dirs = slices.Insert(dirs, 0, filepath.Dir(path))
		}
	}
	return dirs
}

func holds(dir, major string) bool {
	output, _ := exec.Command(filepath.Join(dir, "postgres"), "--version").Output()
	found := versionMajor.FindSubmatch(output)
	_, err := os.Stat(filepath.Join(dir, "initdb"))
	return err == nil && found != nil && (major == "" || major == string(found[1]))
}

// download fetches a release whose checksum the library pins, or finds it in the cache.
func download(ctx context.Context, major string) (string, error) {
	version, ok := downloads[major]
	if !ok {
		return "", fmt.Errorf("no download is known for version %s", major)
	}
	provider := embedded.DownloadProvider{}
	if os.Geteuid() == 0 {
		provider.CacheDir = "/var/cache/planner" // the server's account cannot enter root's home
	}
	slog.InfoContext(ctx, "Postgres is not installed: using a downloaded one", "version", version)
	ctx, cancel := context.WithTimeout(ctx, 5*time.Minute)
	defer cancel()
	release, err := provider.Acquire(ctx, embedded.BinaryRequest{Version: version, GOOS: runtime.GOOS, GOARCH: runtime.GOARCH})
	if err != nil {
		return "", err
	}
	// The lease on the cache is kept for the life of the process.
	leases = append(leases, release)
	return filepath.Join(release.Dir, "bin"), openToAll(provider.CacheDir)
}

var leases []*embedded.Installation

// openToAll lets the server's account read and run a tree that root downloaded.
func openToAll(root string) error {
	if root == "" {
		return nil
	}
	return filepath.Walk(root, func(path string, info os.FileInfo, err error) error {
		if err != nil || info.Mode()&os.ModeSymlink != 0 {
			return err
		}
		readable := info.Mode().Perm() & 0o500
		return os.Chmod(path, info.Mode().Perm()|readable>>3|readable>>6)
	})
}
