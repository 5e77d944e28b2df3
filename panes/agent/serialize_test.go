package agent

import (
	"reflect"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"magmux/panes/grid/codec"
)

// omittedFields are the fields that Serialize does not save.
var omittedFields = []string{"screen", "events", "isHeld", "hookResponse"}

// fillFields assigns a generated value to every field of v, so that a field that Serialize omits is detected.
func fillFields(t *rapid.T, v reflect.Value) {
	v = reflect.NewAt(v.Type(), v.Addr().UnsafePointer()).Elem()
	switch kind := v.Kind(); {
	case v.Type() == reflect.TypeFor[time.Time]():
		v.Set(reflect.ValueOf(time.Unix(0, rapid.Int64Min(1).Draw(t, "time"))))
	case v.Type() == reflect.TypeFor[*Adapter]():
		v.Set(reflect.ValueOf(rapid.SampledFrom(adapters).Draw(t, "adapter")))
	case kind == reflect.Struct:
		for i := range v.NumField() {
			if !slices.Contains(omittedFields, v.Type().Field(i).Name) {
				fillFields(t, v.Field(i))
			}
		}
	case kind == reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		fillFields(t, v.Elem())
	case kind == reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), 1, 1))
		fillFields(t, v.Index(0))
	case kind == reflect.String:
		v.SetString(rapid.StringN(1, 4, -1).Draw(t, "text"))
	case kind == reflect.Bool:
		v.SetBool(rapid.Bool().Draw(t, "flag"))
	case v.CanInt():
		v.SetInt(rapid.Int64Range(1, 1<<30).Draw(t, "number"))
	default:
		v.SetUint(rapid.Uint64Range(1, 3).Draw(t, "kind"))
	}
}

func TestSerializeRoundTripsEveryField(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var original, restored Tracker
		fillFields(t, reflect.ValueOf(&original).Elem())
		var saved codec.Codec
		original.Serialize(&saved)
		loaded := codec.Codec{Data: saved.Data, Loading: true}
		restored.Serialize(&loaded)
		if loaded.Err != nil || !reflect.DeepEqual(original, restored) {
			t.Fatalf("%v:\n  actual %+v\nexpected %+v", loaded.Err, restored, original)
		}
		truncated := codec.Codec{Data: saved.Data[:rapid.IntRange(0, len(saved.Data)-1).Draw(t, "cut")], Loading: true}
		new(Tracker).Serialize(&truncated)
		if truncated.Err == nil {
			t.Fatal("truncated data was loaded without an error")
		}
	})
}
