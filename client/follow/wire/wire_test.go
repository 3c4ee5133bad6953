package wire_test

import (
	"testing"

	"planner/client/follow/wire"
)

func FuzzDecode(f *testing.F) {
	f.Add(wire.Member{ID: "big", PlanVersion: 4, PlanDigest: 1 << 63}.Encode())
	f.Add(wire.Member{Trigger: true}.Encode())
	f.Fuzz(func(t *testing.T, data []byte) {
		member, err := wire.Decode(data)
		if err != nil && member != (wire.Member{}) {
			t.Errorf("refused, but read as %+v", member)
		}
		if again, err := wire.Decode(member.Encode()); err != nil || again != member {
			t.Errorf("%+v comes back as %+v, %v", member, again, err)
		}
	})
}
