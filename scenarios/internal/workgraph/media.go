package workgraph

import (
	"encoding/hex"
	"fmt"
	"slices"

	"github.com/morphsim/morphsim/kernel"
	"github.com/morphsim/morphsim/kernel/work"
	"github.com/morphsim/morphsim/sim"
	"github.com/morphsim/morphsim/sim/trace"
)

const (
	typePicture work.Type = "picture" // a square of grey bytes, row by row, in hexadecimal
	typeReel    work.Type = "reel"
)

// photoSide is the side of a photo. A preview has half of it.
const photoSide = 8

// A reel is frames, each a picture, with the number of audio samples that go with each.
type reel struct {
	Frames  []string `json:"frames"`
	Samples int      `json:"samples_per_frame"`
}

// picture draws the nth of a series of test patterns.
func picture(side, n int) string {
	pixels := make([]byte, side*side)
	for i := range pixels {
		pixels[i] = byte((i + 1) * (i + 7*n + 3))
	}
	return hex.EncodeToString(pixels)
}

// shrinkPicture averages each block of two by two pixels.
func shrinkPicture(invocation *work.Invocation) work.Outcome {
	photo, err := hex.DecodeString(only(invocation).Data)
	if err != nil || only(invocation).Type != typePicture || len(photo) != photoSide*photoSide {
		return refusedInput
	}
	var small []byte
	for y := 0; y < photoSide; y += 2 {
		for x := 0; x < photoSide; x += 2 {
			above, below := photo[y*photoSide+x:], photo[(y+1)*photoSide+x:]
			small = append(small, byte((int(above[0])+int(above[1])+int(below[0])+int(below[1]))/4))
		}
	}
	return yields(work.Value{Type: typePicture, Data: hex.EncodeToString(small)})
}

// mixReel prepares a clip for the player. With no sink it leaves the audio out.
func mixReel(invocation *work.Invocation) work.Outcome {
	clip, ok := work.Decode[reel](only(invocation), typeReel)
	if !ok {
		return refusedInput
	}
	if !slices.Contains(invocation.Uses, Sink) {
		clip.Samples = 0
	}
	return yields(work.Encode(typeReel, clip))
}

// The player shows each item's reel once, from wherever that item last stopped.
type player struct {
	effectOwner
	positions map[showing]int
	// sunk counts the frames whose audio the sink has taken.
	sunk int
}

type showing struct {
	task work.TaskID
	item work.ItemID
}

// Apply implements fixture.Service.
func (p *player) Apply(ctx *sim.Context, request *kernel.Request) kernel.Payload {
	return p.run(ctx, request, func(invocation *work.Invocation) work.Outcome { return p.play(ctx, invocation) }).Output
}

func (p *player) play(ctx *sim.Context, invocation *work.Invocation) work.Outcome {
	clip, ok := work.Decode[reel](only(invocation), typeReel)
	if !ok {
		return refusedInput
	}
	show := showing{invocation.Task, invocation.Item}
	played := &trace.WorkPlayed{Task: trace.WorkTaskID(invocation.Task), Invocation: trace.WorkInvocationID(invocation.ID)}
	for ; p.positions[show] < len(clip.Frames) && p.sound(clip); p.positions[show]++ {
		played.Frames = append(played.Frames, clip.Frames[p.positions[show]])
		played.Samples += clip.Samples
	}
	if played.Frames != nil {
		ctx.Record(played)
	}
	if p.positions[show] < len(clip.Frames) {
		p.services.lose(ctx, Sink)
		return work.Outcome{Failure: resourceLost}
	}
	return yields(text(fmt.Sprintf("%d frames of %d samples", p.positions[show], clip.Samples)))
}

// sound hands the sink one frame's audio, if there is any, and reports whether the frame can be shown.
func (p *player) sound(clip reel) bool {
	if clip.Samples == 0 {
		return true
	}
	p.sunk++
	return !p.services.isLost(Sink) && (p.services.SinkFrames == 0 || p.sunk <= p.services.SinkFrames)
}
