<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent><groupId>tally</groupId><artifactId>tally-feeder-parent</artifactId><version>1.3.0</version></parent>

  <artifactId>feeder-beast</artifactId>
  <description>Receiver bytes to receptions. Needs the JDK alone.</description>

  <build>
    <plugins>
      <plugin><groupId>org.codehaus.mojo</groupId><artifactId>exec-maven-plugin</artifactId></plugin>
      <plugin>
        <!-- The agent's tests build their messages with this module's fixtures. -->
        <artifactId>maven-jar-plugin</artifactId>
        <executions><execution><goals><goal>test-jar</goal></goals></execution></executions>
      </plugin>
    </plugins>
  </build>
</project>
