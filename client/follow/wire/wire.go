// Package wire is the user data that a plan follower sends when it joins a group under the protocol
// name "planner". The Go and Java followers write it, and the group's leader and the service read it.
//
// All numbers are big-endian:
//
//	int8   format, 1. A later format only adds fields at the end
//	int8   flags: bit 0 marks a trigger
//	int32  the version of the plan that the member holds, or 0
//	int64  that plan's digest, or 0
//	int32  its seat under that plan, or 0
//	int16  the length of the id
//	bytes  the id, in UTF-8
//
// The leader puts the same record into each assignment. There it has the leader's group.instance.id, if
// any, the plan that was applied, and the seat of the member that it is for.
package wire

import (
	"encoding/binary"
	"errors"
)

// Member is what a follower says about itself.
type Member struct {
	// ID names a consumer or a consumer entry of the plan. When it is empty, the group.instance.id does.
	ID string
	// PlanVersion is the version of the plan that it holds, or 0 for none.
	PlanVersion int
	// PlanDigest tells apart two plans of one version, as a group that was deleted and stored again can have.
	PlanDigest uint64
	// Seat is the place among the plan's consumers, from 1, that it was last given under this plan, or 0.
	Seat int
	// Trigger marks a short-lived member that joins only to start a rebalance. It is given nothing, and is no consumer.
	Trigger bool
}

// TriggerClientID is the client.id of a trigger. It identifies one during a rebalance, when the broker shows no user data.
const TriggerClientID = "planner-rebalance-trigger"

const (
	format     = 1
	triggerBit = 1
	headerSize = 20
)

// Encode returns the member's user data.
func (m Member) Encode() []byte {
	data := []byte{format, 0}
	if m.Trigger {
		data[1] = triggerBit
	}
	data = binary.BigEndian.AppendUint32(data, uint32(m.PlanVersion))
	data = binary.BigEndian.AppendUint64(data, m.PlanDigest)
	data = binary.BigEndian.AppendUint32(data, uint32(m.Seat))
	data = binary.BigEndian.AppendUint16(data, uint16(len(m.ID)))
	return append(data, m.ID...)
}

var errUserData = errors.New("not the user data of a plan follower")

// Decode reads a member's user data. On an error the member is the zero value.
func Decode(data []byte) (Member, error) {
	if len(data) < headerSize || data[0] < format {
		return Member{}, errUserData
	}
	version, end := int32(binary.BigEndian.Uint32(data[2:])), headerSize+int(binary.BigEndian.Uint16(data[18:]))
	if version < 0 || end > len(data) {
		return Member{}, errUserData
	}
	return Member{
		ID: string(data[headerSize:end]), PlanVersion: int(version), PlanDigest: binary.BigEndian.Uint64(data[6:]),
		Seat: int(int32(binary.BigEndian.Uint32(data[14:]))), Trigger: data[1]&triggerBit != 0,
	}, nil
}
