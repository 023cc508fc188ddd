namespace IndexSim.Referee.Engines;

/// <summary>A server or a library is not installed. The message says how to install it.</summary>
internal sealed class MissingProgramException(string message) : Exception(message);
