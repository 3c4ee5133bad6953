package live

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/twmb/franz-go/pkg/kadm"
	"github.com/twmb/franz-go/pkg/kerr"

	"planner/conformance/rig"
	"planner/internal/kafka"
	"planner/internal/secret"
	"planner/planner/live"
)

// securedListener is a SASL_SSL listener under ACLs, with a self-signed certificate and the one user "reader".
type securedListener struct{ addr, keystore, caFile string }

const password = "only-for-this-test"

func newSecuredListener(dir string) (*securedListener, error) {
	addrs, err := rig.FreeAddrs(1)
	if err != nil {
		return nil, err
	}
	s := &securedListener{addrs[0], filepath.Join(dir, "broker.p12"), filepath.Join(dir, "ca.pem")}
	for _, args := range [][]string{
		{"-genkeypair", "-keyalg", "EC", "-dname", "CN=broker", "-ext", "SAN=ip:127.0.0.1"},
		{"-exportcert", "-rfc", "-file", s.caFile},
	} {
		keytool := exec.Command("keytool", append(args, "-keystore", s.keystore, "-storepass", password)...)
		if output, err := keytool.CombinedOutput(); err != nil {
			return nil, fmt.Errorf("keytool: %w\n%s", err, output)
		}
	}
	return s, nil
}

func (s *securedListener) options() rig.KafkaOptions {
	const listener, modules = "listener.name.sasl_ssl.", "org.apache.kafka.common.security."
	return rig.KafkaOptions{
		Listener: "SASL_SSL://" + s.addr,
		FormatArgs: []string{
			"--add-scram", "SCRAM-SHA-256=[name=reader,password=" + password + "]",
			"--add-scram", "SCRAM-SHA-512=[name=reader,password=" + password + "]",
		},
		Properties: []string{
			"authorizer.class.name=org.apache.kafka.metadata.authorizer.StandardAuthorizer",
			"super.users=User:ANONYMOUS",
			"ssl.keystore.type=PKCS12", "ssl.keystore.location=" + s.keystore, "ssl.keystore.password=" + password,
			listener + "sasl.enabled.mechanisms=PLAIN,SCRAM-SHA-256,SCRAM-SHA-512,OAUTHBEARER",
			listener + "plain.sasl.jaas.config=" + modules + `plain.PlainLoginModule required user_reader="` + password + `";`,
			listener + "scram-sha-256.sasl.jaas.config=" + modules + "scram.ScramLoginModule required;",
			listener + "scram-sha-512.sasl.jaas.config=" + modules + "scram.ScramLoginModule required;",
			listener + "oauthbearer.sasl.jaas.config=" + modules +
				`oauthbearer.OAuthBearerLoginModule required unsecuredLoginStringClaim_sub="broker";`,
		},
	}
}

// login opens a reader whose password, or token, is the given one.
func (s *securedListener) login(t *testing.T, mechanism, credential string) *kafka.Cluster {
	t.Helper()
	file := secret.Value{File: filepath.Join(t.TempDir(), "credential")}
	check(t, os.WriteFile(file.File, []byte(credential), 0o600))
	cluster, err := kafka.Open(kafka.Config{
		Brokers: []string{s.addr}, TLS: &kafka.TLS{CAFile: s.caFile},
		SASL: &kafka.SASL{Mechanism: mechanism, Username: "reader", Password: file, Token: file},
	})
	check(t, err)
	t.Cleanup(cluster.Close)
	return cluster
}

// allow lets the reader describe the groups and topics whose names start with prefix, and waits until it can see a topic.
func allow(t *testing.T, prefix, topic string) {
	t.Helper()
	acls := kadm.NewACLs().Groups(prefix).Topics(prefix).ResourcePatternType(kadm.ACLPatternPrefixed)
	_, err := broker.Admin.CreateACLs(t.Context(), acls.Allow("User:reader").AllowHosts("*").Operations(kadm.OpDescribe))
	check(t, err)
	cluster := secured.login(t, "SCRAM-SHA-512", password)
	check(t, rig.Eventually(func(ctx context.Context) error {
		_, err := cluster.Topics(ctx, []string{topic})
		return err
	}))
}

func TestLogins(t *testing.T) {
	encode := func(text string) string { return base64.RawURLEncoding.EncodeToString([]byte(text)) }
	token := encode(`{"alg":"none"}`) + "." + encode(fmt.Sprintf(`{"sub":"reader","exp":%d}`, time.Now().Add(time.Hour).Unix())) + "."
	for mechanism, credential := range map[string]string{
		"PLAIN": password, "SCRAM-SHA-256": password, "SCRAM-SHA-512": password, "OAUTHBEARER": token,
	} {
		if _, err := secured.login(t, mechanism, credential).TopicNames(t.Context()); err != nil {
			t.Errorf("%s: %v", mechanism, err)
		}
		if _, err := secured.login(t, mechanism, "hunter2").TopicNames(t.Context()); err == nil || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s with the wrong credential: %v", mechanism, err)
		}
	}
}

func TestDescribeACLsAreEnoughAndDenialIsNoZero(t *testing.T) {
	fill(t, "open-topic", 10, 10)
	fill(t, "shut-topic", 10)
	groups := map[string][]string{
		"open-classic": {"open-topic", classic}, "open-848": {"open-topic", kip848}, "shut-group": {"open-topic", classic},
		"open-classic-half": {"open-topic,shut-topic", classic}, "open-848-half": {"open-topic,shut-topic", kip848},
	}
	ids := []string{"open-absent"}
	for id, member := range groups {
		commit(t, id, "open-topic", 4, 4)
		join(t, id, id, member[0], member[1])
		ids = append(ids, id)
	}
	for id, member := range groups {
		settled(t, id, 1, 2+strings.Count(member[0], ","))
	}
	allow(t, "open-", "open-topic")
	cluster := secured.login(t, "SCRAM-SHA-512", password)

	readings := cluster.Views(t.Context(), ids)
	for _, id := range []string{"open-classic", "open-848"} {
		if r := readings[id]; r.Err != nil || len(r.View.Members) != 1 || *r.View.TotalLag != 12 {
			t.Errorf("%s: got %+v", id, r)
		}
	}
	if r := readings["open-absent"]; r.Err != nil || r.View.Kind != live.Absent {
		t.Errorf("an absent group: got %+v", r)
	}
	if r := readings["open-classic-half"]; r.Err != nil || r.View.TotalLag != nil || r.View.KnownLag != 12 {
		t.Errorf("a classic group with a denied topic: got %+v", r)
	}
	for id, want := range map[string]error{"shut-group": kerr.GroupAuthorizationFailed, "open-848-half": kerr.TopicAuthorizationFailed} {
		if !errors.Is(readings[id].Err, want) {
			t.Errorf("%s: got %+v", id, readings[id])
		}
	}

	topics, err := cluster.Topics(t.Context(), []string{"open-topic"})
	check(t, err)
	load, err := cluster.Measure(t.Context(), topics, live.Periods{Window: time.Hour, Sample: live.MinSample})
	check(t, err)
	if load.Topics[0].Load[0] <= 0 || load.Topics[0].Bytes != nil ||
		!strings.Contains(strings.Join(load.Notes, ""), "ACL on the cluster") {
		t.Errorf("without Describe on the cluster, got %+v", load)
	}
}
