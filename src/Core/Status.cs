namespace IndexSim.Core;

public enum Status
{
    Ok,
    Overloaded,
    OutOfSpace,
    OutOfMemory,
    Unsupported,
}

/// <summary>Ends a case for a reason that is a finding about the simulated system, such as a full device.</summary>
public sealed class CaseStoppedException(Status status, string message) : Exception(message)
{
    public Status Status => status;
}
