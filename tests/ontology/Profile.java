import java.io.File;
import org.semanticweb.owlapi.apibinding.OWLManager;
import org.semanticweb.owlapi.model.OWLOntology;
import org.semanticweb.owlapi.profiles.OWL2DLProfile;

/** Prints each file's count of logical axioms, and then the ways in which it is not OWL 2 DL. */
public class Profile {
    public static void main(String[] paths) throws Exception {
        for (String path : paths) {
            OWLOntology ontology =
                OWLManager.createOWLOntologyManager().loadOntologyFromOntologyDocument(new File(path));
            System.out.println(ontology.getLogicalAxiomCount());
            new OWL2DLProfile().checkOntology(ontology).getViolations().forEach(System.out::println);
        }
    }
}
