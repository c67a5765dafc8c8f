from framekb.ontology.annotation import FrameInstance, Sentence
from framekb.pipeline.parser import Parser
from framekb.pipeline.systems import NeuralSystem


def test_a_given_unit_limits_the_frames_only_if_the_lexicon_lists_it():
    def frame(lu):
        asked = Sentence("Acme hired Ada.", "en", frames=(FrameInstance("", ((5, 10),), lu),))
        [answer] = NeuralSystem(Parser()).annotate([asked], "targets")
        return answer.frames[0].frame

    assert frame("hire.v") == frame("zorble.v") == frame("") == "Hiring"
    assert frame("murder.v") == "Killing"
