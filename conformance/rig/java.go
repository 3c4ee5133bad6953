// Package rig runs the real software that the conformance tests and benchmarks judge the planner by.
// It needs Linux, a JDK and Maven. Its calls return errors, so that commands can use them as well as tests.
package rig

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"

	"github.com/gofrs/flock"
)

// Path turns a path inside the conformance tree, such as "flink/pom.xml", into an absolute one.
func Path(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	_, thisFile, _, _ := runtime.Caller(0)
	return filepath.Join(filepath.Dir(thisFile), "..", name)
}

// ClassPath is a Java class path.
type ClassPath string

// Maven returns the dependencies of a pom, named as for [Path]. Each property has the form name=value.
func Maven(pom string, properties ...string) (ClassPath, error) {
	dir, err := cached([]string{pom}, properties, func(dir string) *exec.Cmd {
		args := []string{"-B", "-q", "-f", Path(pom), "dependency:copy-dependencies", "-DoutputDirectory=" + dir}
		for _, property := range properties {
			args = append(args, "-D"+property)
		}
		return exec.Command("mvn", args...)
	})
	return ClassPath(filepath.Join(dir, "*")), err
}

// KafkaJars returns Kafka's broker, clients, assignors and tools. The property kafka.version picks another release.
func KafkaJars(properties ...string) (ClassPath, error) { return Maven("rig/pom.xml", properties...) }

// With returns the class path with a jar or a folder of classes in front.
func (c ClassPath) With(entry string) ClassPath {
	return ClassPath(entry+string(os.PathListSeparator)) + c
}

// Compile compiles source files, named as for [Path], and returns the class path with their classes added.
// A warning about the sources is an error. Those about the jars' own manifests and annotations are off.
func (c ClassPath) Compile(sources ...string) (ClassPath, error) {
	dir, err := cached(sources, []string{string(c)}, func(dir string) *exec.Cmd {
		args := []string{"-Xlint:all,-path,-classfile", "-Werror", "-proc:none", "-cp", string(c), "-d", dir}
		for _, source := range sources {
			args = append(args, Path(source))
		}
		return exec.Command("javac", args...)
	})
	return c.With(dir), err
}

// Java returns the command for a JVM that starts quickly, stays small and logs only warnings.
// The arguments are any further JVM flags, the main class, and the program's own.
func (c ClassPath) Java(args ...string) *exec.Cmd {
	return c.TimedJava(slices.Concat([]string{"-Xmx1g", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1"}, args)...)
}

// TimedJava is [ClassPath.Java] with the JVM's default compiler and collector, for a program whose speed is measured.
func (c ClassPath) TimedJava(args ...string) *exec.Cmd {
	flags := []string{"-cp", string(c), "-Dorg.slf4j.simpleLogger.defaultLogLevel=warn"}
	return Command("java", slices.Concat(flags, args)...)
}

// cached returns a folder that build has filled, now or in an earlier run with the same files and settings.
func cached(files, settings []string, build func(dir string) *exec.Cmd) (string, error) {
	hash := sha256.New()
	fmt.Fprintf(hash, "%q", settings)
	for _, file := range files {
		content, err := os.ReadFile(Path(file))
		if err != nil {
			return "", err
		}
		fmt.Fprintf(hash, "%q", content)
	}
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	dir := filepath.Join(cache, "planner-conformance", hex.EncodeToString(hash.Sum(nil)[:12]))
	if err := os.MkdirAll(filepath.Dir(dir), 0o755); err != nil {
		return "", err
	}
	lock := flock.New(dir + ".lock")
	if err := lock.Lock(); err != nil {
		return "", err
	}
	defer lock.Close()
	if _, err := os.Stat(dir); err == nil {
		return dir, nil
	}
	partial := dir + ".partial"
	defer os.RemoveAll(partial)
	if err := run(build(partial)); err != nil {
		return "", err
	}
	return dir, os.Rename(partial, dir)
}
