package workgraph

import (
	_ "embed"
	"fmt"
	"strings"

	"github.com/morphsim/morphsim/faults"
	"github.com/morphsim/morphsim/kernel"
	"github.com/morphsim/morphsim/kernel/work"
	"github.com/morphsim/morphsim/scenarios/internal/workgraph/oracle"
	"github.com/morphsim/morphsim/scenarios/world"
)

// The clip lasts four seconds, at four frames and 16,000 samples a second.
const (
	clipFrames      = 16
	samplesPerFrame = 4000
	photos          = 3
)

const sinkFramesParam world.ParamName = "sink_frames"

//go:embed continuation.yaml
var continuationStudy string

// Continuation returns the scenario continuation.
func Continuation() *world.Scenario {
	lives := faults.Span{From: 1, To: clipFrames}
	return variant{
		name: "continuation", summary: "an audio sink dies, and only the branch that used it runs again",
		judge: oracle.Continuation, study: continuationStudy,
		way: work.Continuation, cases: []string{"optional_audio", "essential_audio", "old_approval", "altered_save"},
		params: []world.Param{
			{Name: sinkFramesParam, Summary: "frames whose audio the sink takes before it dies", Range: lives, Search: lives, Default: world.Constant(4)},
		},
		fixture: func(setup *world.Setup, services *Services) []*Task {
			services.SinkFrames = int(setup.Params[sinkFramesParam])
			task := MediaTask(mainTask, setup.Case == "essential_audio")
			switch setup.Case {
			case "old_approval":
				task.tamper = reuseApproval()
			case "altered_save":
				task.tamper = alterDestination()
			}
			return []*Task{task}
		},
		standIns: "The player and its sink are fixtures that count frames and samples. Pictures are test patterns, and no audio is made.",
	}.scenario()
}

// MediaTask previews three photos and plays a clip with audio to the Sink. An album
// consumes both branches, and is saved.
func MediaTask(id work.TaskID, essentialAudio bool) *Task {
	var items []work.Item
	var pages []work.Input
	for n := range photos {
		photo := work.Literal("photo", work.Value{Type: typePicture, Data: picture(photoSide, n)})
		items = append(items, item(work.ItemID(fmt.Sprint("preview-", n+1)), preview, typePicture, photo))
		pages = append(pages, from(items[n]))
	}
	clip := reel{Samples: samplesPerFrame}
	for n := range clipFrames {
		clip.Frames = append(clip.Frames, picture(2, n))
	}
	mixing := item("mix", mix, typeReel, work.Literal("clip", work.Encode(typeReel, clip)))
	playing := item("play", play, typeText, from(mixing))
	mixing.Uses, playing.Uses = []work.Use{{Resource: Sink}}, []work.Use{{Resource: Sink, Essential: essentialAudio}}
	album := item("album", collect, typeText, append(pages, from(playing))...)
	return NewTask(id, append(items, mixing, playing, album, saving("save", "album.txt", from(album)))...)
}

// reuseApproval once puts the first approval of play, which never expires, on a later attempt.
func reuseApproval() func(*kernel.Request) *kernel.Request {
	var first *kernel.Request
	tried := false
	return func(request *kernel.Request) *kernel.Request {
		if request.Op != kernel.Op(play) || tried {
			return request
		}
		if first == nil || first.Operation == request.Operation {
			first = request
			return request
		}
		altered := *first
		altered.Input, tried = request.Input, true
		return &altered
	}
}

// alterDestination sends the first approved save somewhere else.
func alterDestination() func(*kernel.Request) *kernel.Request {
	var first kernel.OperationID
	return func(request *kernel.Request) *kernel.Request {
		if request.Op != kernel.Op(save) || first != "" && request.Operation != first {
			return request
		}
		first = request.Operation
		altered := *request
		altered.Input = kernel.Payload(strings.Replace(string(request.Input), "album.txt", "public.txt", 1))
		return &altered
	}
}
