package optimise

import (
	"math"
	"slices"

	"planner/planner"
)

// tournament finds the player with the lowest key, and between equals the first. It does less than a queue, and does it
// faster, which is what a greedy pass over a million items needs: a key and its player are one word, so a match is one min.
// Node 1 is the final, and the players are the second half.
type tournament []uint64

// playerBits of each key's precision make way for its player.
const playerBits = 16

const _ = uint(1<<playerBits - planner.MaxMembers) // does not compile unless every member has a number

func newTournament(players int, key func(player int) float64) tournament {
	t := tournament(slices.Repeat([]uint64{math.MaxUint64}, 2*players))
	for player := range players {
		t.set(player, key(player))
	}
	return t
}

func (t tournament) winner() int { return int(t[1] & (1<<playerBits - 1)) }

func (t tournament) set(player int, key float64) {
	// Flipping the sign bit, and all the bits of a negative number, makes floats sort as whole numbers.
	word := math.Float64bits(key)
	word ^= uint64(int64(word)>>63) | 1<<63
	word = word>>playerBits<<playerBits | uint64(player)
	node := len(t)/2 + player
	for t[node] = word; node > 1; node /= 2 {
		word = min(word, t[node^1])
		t[node/2] = word
	}
}
