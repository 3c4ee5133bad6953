// Package routing follows keys to partitions: under a topic's routes, and under the default partitioners
// of the Kafka clients. It also works out how a topic's mapping changes with an edit, and how many keys
// change partition with it.
//
// Every function takes valid topics: see [planner.Topic.Validate].
package routing

import (
	"encoding/binary"
	"hash/crc32"
	"hash/fnv"
	"math"
)

// Pick returns the one of a route's partitions that gets a key. The list must not be empty, and its
// order does not matter.
//
// This is rendezvous hashing. Partition p scores output p+1 of the SplitMix64 generator seeded with the
// key's 64-bit FNV-1a hash, and the highest unsigned score wins. So a key moves only when its partition
// leaves the route, or to a partition that joins it. The Java partitioner does the same.
func Pick(key []byte, partitions []int) int {
	hash := fnv.New64a()
	hash.Write(key)
	seed := hash.Sum64()
	best, highest := partitions[0], uint64(0)
	for _, p := range partitions {
		score := seed + uint64(p+1)*0x9e3779b97f4a7c15
		score = (score ^ score>>30) * 0xbf58476d1ce4e5b9
		score = (score ^ score>>27) * 0x94d049bb133111eb
		if score ^= score >> 31; score > highest {
			best, highest = p, score
		}
	}
	return best
}

func javaPartition(key []byte, count int) int { return int(murmur2(key)&math.MaxInt32) % count }

func librdkafkaPartition(key []byte, count int) int {
	return int(crc32.ChecksumIEEE(key) % uint32(count))
}

// saramaPartition reads the hash as signed, and takes the absolute value of the remainder.
func saramaPartition(key []byte, count int) int {
	hash := fnv.New32a()
	hash.Write(key)
	remainder := int(int32(hash.Sum32())) % count
	return max(remainder, -remainder)
}

// murmur2 is Austin Appleby's 32-bit MurmurHash2, with Kafka's seed.
func murmur2(key []byte) uint32 {
	const seed, multiplier = 0x9747b28c, 0x5bd1e995
	hash := seed ^ uint32(len(key))
	for ; len(key) >= 4; key = key[4:] {
		word := binary.LittleEndian.Uint32(key) * multiplier
		hash = hash*multiplier ^ (word^word>>24)*multiplier
	}
	if len(key) > 0 {
		var tail [4]byte
		copy(tail[:], key)
		hash = (hash ^ binary.LittleEndian.Uint32(tail[:])) * multiplier
	}
	hash = (hash ^ hash>>13) * multiplier
	return hash ^ hash>>15
}
