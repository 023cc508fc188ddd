using IndexSim.Studies.Results;

namespace IndexSim.Studies;

/// <summary>Where a value was written: a file and line, a command-line flag, or a preset.</summary>
public sealed record Origin(string Source, int Line = 0, bool IsPreset = false)
{
    /// <summary>Whether the value is part of a saved result, and so was accepted when that was saved.</summary>
    internal bool IsSaved { get; init; }

    /// <summary>If that result is being opened and not run again, what it recorded of its traces.</summary>
    internal SavedTraces? Opened { get; init; }

    public override string ToString() => Line > 0 && !IsPreset ? $"{Source}:{Line}" : Source;
}

/// <summary>
/// One thing wrong with the input. <paramref name="Path"/> is the key's path, such as <c>engines[1].fanout</c>.
/// </summary>
public sealed record InputProblem(Origin Origin, string Path, string Message)
{
    public override string ToString() => Path.Length == 0 ? $"{Origin}: {Message}" : $"{Origin}: {Path}: {Message}";
}

/// <summary>The input cannot be used. It carries every problem that was found, not only the first.</summary>
public sealed class InputException(IReadOnlyList<InputProblem> problems) : Exception(string.Join('\n', problems))
{
    public InputException(Origin origin, string message)
        : this([new InputProblem(origin, "", message)]) { }

    public IReadOnlyList<InputProblem> Problems => problems;
}
