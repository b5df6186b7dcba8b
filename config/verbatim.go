package config

import (
	"bytes"
	"encoding/json"

	"github.com/spf13/viper"
	"go.yaml.in/yaml/v4"
)

// verbatim decodes settings as they are written, and leaves their types to their flags.
// Viper's own decoders would turn the name 010 into 8, and 1.10 into 1.1.
type verbatim struct{}

func (verbatim) Decoder(format string) (viper.Decoder, error) {
	switch format {
	case "yaml":
		return decoderFunc(decodeYAML), nil
	case "json":
		return decoderFunc(decodeJSON), nil
	}
	return viper.NewCodecRegistry().Decoder(format)
}

type decoderFunc func(data []byte, settings map[string]any) error

func (f decoderFunc) Decode(data []byte, settings map[string]any) error { return f(data, settings) }

func decodeJSON(data []byte, settings map[string]any) error {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	return decoder.Decode(&settings)
}

func decodeYAML(data []byte, settings map[string]any) error {
	var document yaml.Node
	if err := yaml.Unmarshal(data, &document); err != nil || len(document.Content) == 0 {
		return err
	}
	tagAsText(&document)
	return document.Decode(&settings)
}

func tagAsText(node *yaml.Node) {
	if tag := node.ShortTag(); node.Kind == yaml.ScalarNode && tag != "!!null" && tag != "!!merge" {
		node.Tag = "!!str"
	}
	for _, child := range node.Content {
		tagAsText(child)
	}
}
