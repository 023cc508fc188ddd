namespace IndexSim.Core.Time;

/// <summary>A serial section that every passage holds for the same CPU time.</summary>
/// <param name="Section">Where threads queue.</param>
/// <param name="Nanoseconds">How long each holds it.</param>
public sealed record ShortLock(SerialSection Section, double Nanoseconds);
