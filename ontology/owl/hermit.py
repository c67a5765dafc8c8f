"""Loading triples into owlready2, and running its HermiT."""

from collections.abc import Iterable
from shutil import which
from tempfile import TemporaryFile

import owlready2
from pyoxigraph import Quad, RdfFormat, serialize

from framekb.ontology.errors import FramekbError
from framekb.ontology.owl.terms import ONTOLOGY


def load(triples: Iterable[Quad], iri: str = ONTOLOGY) -> owlready2.Ontology:
    """An ontology in a world of its own, so that none sees another's individuals."""
    with TemporaryFile() as file:
        serialize(triples, file, RdfFormat.N_TRIPLES)
        file.seek(0)
        return owlready2.World().get_ontology(iri).load(fileobj=file, format="ntriples")


def unsatisfiable(triples: Iterable[Quad]) -> set[str] | None:
    """The IRIs of the classes that can have no member, or None if the whole is inconsistent."""
    if not which(owlready2.JAVA_EXE):
        raise FramekbError(
            "the HermiT reasoner needs Java, and there is no `java` on the PATH;"
            " install a Java runtime, such as Debian's default-jre-headless"
        )
    world = load(triples).world
    try:
        owlready2.sync_reasoner_hermit(world, debug=0)
        return {c.iri for c in world.inconsistent_classes() if c is not owlready2.Nothing}
    except owlready2.OwlReadyInconsistentOntologyError:
        return None
    except owlready2.OwlReadyJavaError as error:
        said = " ".join(str(error).splitlines()[1:3])
        raise FramekbError(
            f"HermiT failed: {said}. Check that `java -version` runs and that 2 GB of memory"
            " are free, or do without the reasoner"
        ) from error
    finally:
        world.close()
