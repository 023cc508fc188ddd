namespace IndexSim.Studies;

public enum Outcome
{
    Held,
    Failed,
    KnownMiss,
}
