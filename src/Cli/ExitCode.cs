namespace IndexSim.Cli;

internal static class ExitCode
{
    public const int Done = 0;

    /// <summary>An expectation failed, no candidate meets the requirements, or no case could finish.</summary>
    public const int Failed = 1;

    public const int BadInput = 2;

    /// <summary>What a shell gives a program that Ctrl-C stopped: 128 and the number of SIGINT.</summary>
    public const int Interrupted = 130;
}
