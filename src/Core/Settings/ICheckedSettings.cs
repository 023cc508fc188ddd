namespace IndexSim.Core;

/// <summary>What is wrong with one key, in a sentence or two that say what to change.</summary>
public sealed record SettingProblem(string Property, string Message);

/// <summary>Settings whose values must agree with one another.</summary>
public interface ICheckedSettings
{
    IEnumerable<SettingProblem> Check();
}
