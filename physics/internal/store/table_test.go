package store

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

type item struct {
	id     int64
	values [254]float32 // large, so that a few hundred fill a book
}

func save(from Any, to *Saved, parts int) {
	if from.BeginSave(to) {
		for part := range parts {
			from.SavePart(to, part, parts)
		}
	}
}

func restore(to Any, from *Saved, parts int) {
	if to.BeginRestore(from) {
		for part := range parts {
			to.RestorePart(from, part, parts)
		}
	}
}

func TestCopiesAndHashesFollowEveryChange(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var tables [3]Table[item]
	var models [3][]item
	var saved [3]Saved
	var savedModels [3][]item
	for j := range saved {
		save(&tables[0], &saved[j], 1)
	}
	for step := range 1500 {
		i, j := random.IntN(3), random.IntN(3)
		table, model := &tables[i], &models[i]
		switch choice, n := random.IntN(6), len(*model); {
		case choice == 0 || n == 0:
			for range random.IntN(200) {
				table.Push(item{id: int64(step)})
				*model = append(*model, item{id: int64(step)})
			}
		case choice == 1:
			at := random.IntN(n)
			table.Mut(int32(at)).id, (*model)[at].id = int64(step), int64(step)
		case choice == 2:
			at := random.IntN(n)
			table.SwapRemove(int32(at))
			(*model)[at], *model = (*model)[n-1], (*model)[:n-1]
		case choice == 3:
			n -= random.IntN(min(n, 200) + 1)
			table.Truncate(n)
			*model = (*model)[:n]
		case choice == 4:
			save(table, &saved[j], 1+random.IntN(4))
			savedModels[j] = slices.Clone(*model)
		default:
			restore(table, &saved[j], 1+random.IntN(4))
			*model = slices.Clone(savedModels[j])
			if step%2 == 0 && table.Hash() != saved[j].Hash() {
				t.Fatalf("step %d: a snapshot's hash is not the table's", step)
			}
		}
		if !slices.Equal(table.Items, *model) {
			t.Fatalf("step %d: the items differ", step)
		}
		if random.IntN(3) == 0 {
			var fresh Table[item]
			if _, err := fresh.Decode(table.Append(nil)); err != nil || fresh.Hash() != table.Hash() {
				t.Fatalf("step %d: the hash is stale (%v)", step, err)
			}
		}
	}
}

func TestCopyingSkipsUnchangedChunks(t *testing.T) {
	var from, to Table[item]
	for range 1000 {
		from.Push(item{})
	}
	var saved Saved
	save(&from, &saved, 1)
	from.Items[0].id, from.Mut(999).id = 1, 1 // only the second write is declared
	save(&from, &saved, 1)
	restore(&to, &saved, 1)
	if to.Items[0].id != 0 || to.Items[999].id != 1 {
		t.Errorf("the ends are %d and %d", to.Items[0].id, to.Items[999].id)
	}
}

func TestDecodingRefusesShortDataAndNaN(t *testing.T) {
	var table Table[item]
	table.Push(item{values: [254]float32{253: float32(math.NaN())}})
	for _, data := range [][]byte{nil, {255, 255, 255, 255, 0}, table.Append(nil)} {
		if _, err := new(Table[item]).Decode(data); err == nil {
			t.Errorf("%d bad bytes were accepted", len(data))
		}
	}
}
