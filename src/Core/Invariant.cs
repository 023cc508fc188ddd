namespace IndexSim.Core;

/// <summary>For the slow, complete checks that tests run on a model's structure.</summary>
public static class Invariant
{
    public static void Require(bool holds, string invariant)
    {
        if (!holds)
        {
            throw new InvalidOperationException($"Broken invariant: {invariant}.");
        }
    }
}

/// <summary>A structure that can check itself.</summary>
public interface ISelfChecking
{
    /// <summary>Throws if the structure is inconsistent. It may take as long as a full scan.</summary>
    void CheckInvariants();
}
