package config

import (
	"github.com/spf13/viper"
	"go.yaml.in/yaml/v4"
)

// verbatim decodes YAML, and so JSON, with the settings as they are written, and leaves their types to their flags.
// Viper's own decoders would turn the name 010 into 8, and 1.10 into 1.1.
type verbatim struct{}

func (v verbatim) Decoder(string) (viper.Decoder, error) { return v, nil }

func (verbatim) Decode(data []byte, settings map[string]any) error {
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
