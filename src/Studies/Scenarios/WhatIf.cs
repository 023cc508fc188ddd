using IndexSim.Core;
using IndexSim.Studies.Reading;

namespace IndexSim.Studies.Scenarios;

/// <summary>
/// Once a scenario is made to differ from the server that was observed, that server's figures cannot judge it.
/// </summary>
internal static class WhatIf
{
    private static readonly string[] OfSystem = ["data", "workload", "host", "engines", "devices", "phases"];

    /// <summary>Makes the observed figures earlier ones, if an assignment or the sweep changes the system.</summary>
    public static Node Mark(Node root, IEnumerable<string> assignments)
    {
        IEnumerable<string> paths = assignments.Concat((root["sweep"]?.Members ?? []).Select(axis => axis.Key));
        bool isChanged = paths.Any(path =>
            OfSystem.Any(section => Spelling.Same(path.Split('.', '[', '=')[0].Trim(), section))
        );
        return isChanged && root["expect"] is { } expect && expect.AsList().Any(IsObserved)
            ? root.With("expect", Node.List(expect.AsList().Select(Earlier), expect.Origin))
            : root;
    }

    private static bool IsObserved(Node expected) =>
        Spelling.Same(expected["role"]?.Text ?? "", nameof(ExpectationRole.Observed));

    private static Node Earlier(Node expected) =>
        IsObserved(expected)
            ? expected.With("role", Node.String(Names.Dashed(ExpectationRole.Earlier), expected.Origin))
            : expected;
}
