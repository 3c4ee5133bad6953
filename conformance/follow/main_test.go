// Package follow_test runs the plan followers and the partitioners against Apache Kafka and the real service.
package follow_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"sync"
	"testing"

	"planner/client"
	"planner/conformance/rig"
)

var (
	kafka *rig.Kafka
	// java4 and java3 hold the follower's jar, the test's program, and kafka-clients 4.x or 3.9.
	java4, java3 rig.ClassPath
)

func TestMain(m *testing.M) {
	if err := setUp(); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	defer kafka.Stop()
	m.Run()
}

func setUp() error {
	build := exec.Command("mvn", "-B", "-q", "-DskipTests", "-f", rig.Path("../client/java"), "package")
	if output, err := build.CombinedOutput(); err != nil {
		return fmt.Errorf("build the jar: %w\n%s", err, output)
	}
	var err4, err3 error
	java4, err4 = classPath()
	java3, err3 = classPath("kafka.version=3.9.1")
	err := errors.Join(err4, err3)
	if err == nil {
		kafka, err = rig.StartKafka(rig.KafkaOptions{})
	}
	return err
}

func classPath(properties ...string) (rig.ClassPath, error) {
	jars, err := rig.Maven("follow/pom.xml", properties...)
	if err == nil {
		jars, err = jars.Compile("follow/Clients.java")
	}
	return jars.With(rig.Path("../client/java/target/planner-assignor.jar")), err
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func eventually(t *testing.T, holds func(context.Context) error) {
	t.Helper()
	check(t, rig.Eventually(holds))
}

// startService runs the planner on the test's broker, and returns a client and a way to stop it early.
func startService(t *testing.T) (*client.Client, func()) {
	t.Helper()
	service, err := rig.StartPlanner("--brokers", kafka.Addr)
	check(t, err)
	stop := sync.OnceFunc(service.Stop)
	t.Cleanup(stop)
	return service.Client, stop
}
